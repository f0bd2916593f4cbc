// Prints a token for trying the Worker: npm run -s token USER
import { issueToken } from "./src/auth.ts";

const [userId] = process.argv.slice(2);
if (!userId) throw new Error("Name a user: npm run -s token ada");
console.log(await issueToken(userId, process.env.AUTH_SECRET));
