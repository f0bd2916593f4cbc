using System.Text.Json;

namespace Carryover;

/// <summary>Stands for your model. It answers with what it was shown.</summary>
public static class Echo
{
    public static Task<string> AnswerAsync(IReadOnlyList<Message> messages, CancellationToken cancel)
    {
        var content = messages[^1].Content;
        return Task.FromResult(content.ValueKind == JsonValueKind.Array
            ? string.Join('\n', content.EnumerateArray().Select(part => part.GetProperty("text")))
            : content.ToString());
    }
}
