import { flow } from "effect/Function"
import { recordAgreement } from "../../../core/delivery/forms/agreement.js"
import { onDisk } from "./on-disk.js"

export const agree = flow(recordAgreement, onDisk)
