import { useState } from "preact/hooks"
import { call } from "../backend/library.js"
import { setToken, signedOutBy, tokenIn } from "../backend/session.js"
import { TextField } from "../ui/field.js"
import { Form } from "../ui/form.js"
import { Failure } from "../ui/notice.js"
import { words } from "./text.js"

export const SignIn = () => {
  const [typed, setTyped] = useState("")
  const signIn = async () => {
    const given = tokenIn(typed)
    signedOutBy.value = undefined
    await call("log", { limit: 1 }, given)
    setToken(given)
  }
  return (
    <main class="sign-in card padded stack">
      <h1>Skillbook</h1>
      {signedOutBy.value !== undefined && <Failure cause={signedOutBy.value} />}
      <p class="muted">{words().signInHint}</p>
      <Form submit={words().signIn} onSubmit={signIn}>
        <TextField
          label={words().token}
          required
          mono
          attributes={{ type: "password" }}
          value={typed}
          onInput={setTyped}
        />
      </Form>
    </main>
  )
}
