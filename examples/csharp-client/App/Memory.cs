using System.Net.Http.Json;
using System.Text.Json;

namespace Carryover;

/// <summary>Whose memory a call is about.</summary>
public record Scope(string UserId, string? WorkspaceId = null, string? TenantId = null, string? SessionId = null);

/// <summary>One message of a chat.</summary>
public record Message(string Role, string Content);

/// <summary>A conversation with memory added, ready for the model.</summary>
public record Turn(string TurnId, IReadOnlyList<Message> Messages);

/// <summary>A Carryover server. It is safe for concurrent use.</summary>
public sealed class Memory(string url, string token)
{
    // A redirect would take the conversation elsewhere. The timeout is a little over the server's own for recall.
    static readonly HttpClient Http = new(new SocketsHttpHandler { AllowAutoRedirect = false })
    {
        Timeout = TimeSpan.FromSeconds(3),
    };

    public static Memory FromEnvironment() => new(
        Environment.GetEnvironmentVariable("CARRYOVER_URL") ?? "http://127.0.0.1:7077",
        Environment.GetEnvironmentVariable("CARRYOVER_TOKEN") ?? throw new("Set CARRYOVER_TOKEN."));

    /// <summary>Stores text as it is.</summary>
    public Task RememberAsync(Scope scope, string text, CancellationToken cancel = default) =>
        CallAsync<JsonElement>("remember", new { scope, text }, cancel);

    /// <summary>Adds memory to a conversation, and takes note of what the user said.</summary>
    public Task<Turn?> BeginTurnAsync(Scope scope, IReadOnlyList<Message> messages, CancellationToken cancel = default) =>
        CallAsync<Turn>("beginTurn", new { scope, messages }, cancel);

    /// <summary>Ends a turn. The answer is null if the model failed.</summary>
    public Task FinishTurnAsync(Scope scope, Turn turn, string? assistantText, CancellationToken cancel = default) =>
        CallAsync<JsonElement>("finishTurn", new { scope, turn.TurnId, assistantText }, cancel);

    async Task<T?> CallAsync<T>(string operation, object input, CancellationToken cancel)
    {
        using var request = new HttpRequestMessage(HttpMethod.Post, $"{url}/v1/{operation}");
        request.Headers.Authorization = new("Bearer", token);
        request.Content = JsonContent.Create(input);
        using var response = await Http.SendAsync(request, cancel);
        if (response.IsSuccessStatusCode) return await response.Content.ReadFromJsonAsync<T>(cancel);
        var cause = await response.Content.ReadAsStringAsync(cancel);
        throw new HttpRequestException($"{operation}: {(int)response.StatusCode} {cause}", null, response.StatusCode);
    }
}
