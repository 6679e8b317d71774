/** What src/ may use of this folder. */
export { PAYLOAD_TYPE, signingBytes } from "./envelope.js";
