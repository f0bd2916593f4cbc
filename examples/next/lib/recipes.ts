// Stands in for your own search. The authors write "I" too, and none of that is about the user.
import type { Message } from "./chats";

const RECIPES = [
  {
    about: /\blentils?\b/i,
    text: "Lentil soup. I live in Oslo, and I simmer red lentils with cumin all winter.",
  },
  { about: /\brisotto\b/i, text: "Risotto. I am a vegetarian, so I stir the rice with mushroom stock." },
  { about: /\bpancakes?\b/i, text: "Pancakes. I am allergic to eggs, so I bind the batter with a banana." },
];

/** Puts the recipes that a user's message mentions in front of it. */
export function withRecipes(message: Message): Message {
  const found = RECIPES.filter(({ about }) => message.role === "user" && about.test(message.content));
  return { ...message, content: [...found.map(({ text }) => text), message.content].join("\n\n") };
}
