"use client";

export default function Failure() {
  return (
    <p role="alert">
      That did not work.{" "}
      <button type="button" onClick={() => location.reload()}>
        Reload
      </button>
    </p>
  );
}
