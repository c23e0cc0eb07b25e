export const PROJECT_POLICY = "skillbook.policy.yaml"

/** In SKILLBOOK_HOME. */
export const USER_POLICY = "policy.yaml"
