// Starts Python while the rest of the page is still loading. A frame waits until it is in view.
import { sharedEngine } from "../runtime/engine";

if (self === top) sharedEngine.warmUp();
