import { flow } from "effect/Function"
import { addAndLink as inOneChange } from "../../../core/app/add-and-link.js"
import { onDisk } from "./on-disk.js"

export const addAndLink = flow(inOneChange, onDisk)
