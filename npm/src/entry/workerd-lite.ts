import "./workerd-platform.ts";
import { warmUp } from "../driver/warm-up.ts";

warmUp("lite");

export * from "../lite.ts";
