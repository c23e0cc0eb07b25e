import { defaultKeymap, history, historyKeymap } from "@codemirror/commands"
import { markdownLanguage } from "@codemirror/lang-markdown"
import { yamlFrontmatter } from "@codemirror/lang-yaml"
import { lintGutter, setDiagnostics } from "@codemirror/lint"
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view"
import { useEffect, useLayoutEffect, useRef } from "preact/hooks"
import { editorTheme } from "./theme.js"

export interface Mark {
  readonly severity: "error" | "warning"
  readonly message: string
  readonly line?: number | undefined
}

interface Props {
  label: string
  text: string
  marks: ReadonlyArray<Mark>
  onChange: (text: string) => void
}

/** Typing over coloured text, Chrome would carry the colour on in an inline style, which the policy forbids. */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput: ({ inputType, data, isComposing }, view) => {
    if (inputType !== "insertText" || !data || isComposing || view.state.selection.main.empty) return false
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true })
    return true
  },
})

/** CodeMirror reads any line ending as "\n"; the file gets its own back. */
const endingOf = (text: string) => (text.includes("\r\n") ? "\r\n" : "\n")

/** Marks a text that was given to the editor, not typed in it. */
const REPLACED = "replaced"

export const CodeEditor = ({ label, text, marks, onChange }: Props) => {
  const host = useRef<HTMLDivElement>(null)
  const view = useRef<EditorView>()
  const notify = useRef(onChange)
  notify.current = onChange

  const shown = useRef({ text, ending: endingOf(text) })

  useLayoutEffect(() => {
    const editor = new EditorView({
      // In a shadow root CodeMirror adopts a style sheet; elsewhere it writes a <style>, which the policy forbids.
      parent: host.current?.attachShadow({ mode: "open" }),
      doc: text,
      extensions: [
        lintGutter(),
        lineNumbers(),
        history(),
        highlightSpecialChars(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        yamlFrontmatter({ content: markdownLanguage }),
        editorTheme,
        typeOverSelection,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (!docChanged || transactions.some((one) => one.isUserEvent(REPLACED))) return
          shown.current.text = state.doc.sliceString(0, state.doc.length, shown.current.ending)
          notify.current(shown.current.text)
        }),
      ],
    })
    view.current = editor
    return () => editor.destroy()
  }, [])

  useLayoutEffect(() => {
    const editor = view.current
    if (!editor || text === shown.current.text) return
    shown.current = { text, ending: endingOf(text) }
    editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: text }, userEvent: REPLACED })
  }, [text])

  useEffect(() => {
    const editor = view.current
    if (!editor) return
    const { doc } = editor.state
    const diagnostics = marks.map(({ severity, message, line }) => {
      const { from, to } = doc.line(Math.min(line || 1, doc.lines))
      return { from, to, severity, message }
    })
    editor.dispatch(setDiagnostics(editor.state, diagnostics))
  }, [marks])

  return <div ref={host} class="editor" />
}
