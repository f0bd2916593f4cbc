// Memory for a .NET service, with only the standard library.
//
// Start `carryover serve`, then:  CARRYOVER_TOKEN=... dotnet run --project examples/csharp-client/App
using Carryover;

var memory = Memory.FromEnvironment();
// It stands for your model, and answers with what it was shown.
Model echo = (messages, _) => Task.FromResult(messages[^1].Content);
var assistant = new Assistant<Account>(echo, (account, _) => Task.FromResult(account.Consents ? memory : null));

// Each line is a conversation of its own. Only Ada is remembered.
foreach (var account in new Account[] { new("bob", Consents: false), new("ada", Consents: true) })
{
    foreach (var said in new[] { "I'm allergic to sesame.", "Suggest a snack." })
    {
        var answer = await assistant.ReplyAsync(account, new Scope(account.UserId), [new("user", said)]);
        Console.WriteLine($"{account.UserId}: {answer}");
    }
}

/// <summary>What this app knows of a caller.</summary>
record Account(string UserId, bool Consents);
