"use client";

import type { ComponentProps } from "react";

/** Submits its form once, after asking if there is a question. */
export function Button({ ask, ...props }: ComponentProps<"button"> & { ask?: string }) {
  return (
    <button
      type="submit"
      // By the second click of a double click, another row's button may be under the pointer.
      onClick={(event) => (event.detail > 1 || (ask && !confirm(ask))) && event.preventDefault()}
      {...props}
    />
  );
}
