namespace Carryover;

/// <summary>Chooses a memory for each caller. It declines by giving null.</summary>
public delegate Task<Memory?> Provider<in TAccess>(TAccess access, CancellationToken cancel);

/// <summary>Answers a conversation.</summary>
public delegate Task<string> Model(IReadOnlyList<Message> messages, CancellationToken cancel);

/// <summary>A model with memory. With no provider it is just the model.</summary>
public sealed class Assistant<TAccess>(Model model, Provider<TAccess>? provider)
{
    /// <summary>Answers one turn. Only the model can fail it: a failure of memory is logged.</summary>
    public async Task<string> ReplyAsync(
        TAccess access, Scope scope, IReadOnlyList<Message> messages, CancellationToken cancel = default)
    {
        Memory? memory = null;
        Turn? turn = null;
        await AttemptAsync(async () =>
        {
            if (provider is not null) memory = await provider(access, cancel);
            if (memory is not null) turn = await memory.BeginTurnAsync(scope, messages, cancel);
        });
        if (memory is null || turn is not { TurnId.Length: > 0 }) return await model(messages, cancel);

        string? answer = null;
        try
        {
            return answer = await model(turn.Messages, cancel);
        }
        finally
        {
            // The turn is ended even if the caller has gone.
            await AttemptAsync(() => memory.FinishTurnAsync(scope, turn, answer, CancellationToken.None));
        }
    }

    static async Task AttemptAsync(Func<Task> work)
    {
        try
        {
            await work();
        }
        catch (Exception error)
        {
            Console.Error.WriteLine($"memory: {error.Message}");
        }
    }
}
