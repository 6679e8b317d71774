/** What src/ may use of this folder. */
export { KEY_FILE_BYTES, readPublicKey } from "./keys.js";
