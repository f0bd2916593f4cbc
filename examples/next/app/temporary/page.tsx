import { Chat } from "../../components/chat";

export default function TemporaryChat() {
  return (
    <>
      <header>
        <h1>Temporary chat</h1>
      </header>
      <Chat>This chat is not saved. It does not use your memories, and adds none.</Chat>
    </>
  );
}
