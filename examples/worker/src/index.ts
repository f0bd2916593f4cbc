import { z } from "zod";
import { verifiedUser } from "./auth.ts";
import type { Env } from "./env.ts";

export { UserChat } from "./user-chat.ts";

const Chat = z.object({
  messages: z.array(z.object({ role: z.enum(["user", "assistant"]), content: z.string() })).min(1),
});

export default {
  async fetch(request, env) {
    // The user comes from the token alone. An id in the body or the URL would let anyone read anyone's memory.
    const userId = await verifiedUser(request, env.AUTH_SECRET);
    if (!userId) {
      const headers = { "www-authenticate": "Bearer" };
      return new Response("Send a valid bearer token.\n", { status: 401, headers });
    }
    const user = env.USERS.getByName(userId);

    switch (`${request.method} ${new URL(request.url).pathname}`) {
      case "POST /chat": {
        const { data, error } = Chat.safeParse(await request.json().catch(() => undefined));
        if (error) return new Response(`${z.prettifyError(error)}\n`, { status: 400 });
        return user.chat(userId, data.messages);
      }
      case "GET /memories":
        return user.memories(userId);
      case "DELETE /memories":
        return user.forgetAll(userId);
      default:
        return new Response("Try POST /chat, GET /memories or DELETE /memories.\n", { status: 404 });
    }
  },
} satisfies ExportedHandler<Env>;
