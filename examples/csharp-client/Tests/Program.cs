// A plain program, since .NET's test frameworks are packages.
//
// Start `carryover serve`, then:  CARRYOVER_TOKEN=... dotnet run --project examples/csharp-client/Tests
using Carryover;

const string Fact = "My dog is called Biscuit.", Question = "What is my dog called?";

var memory = Memory.FromEnvironment();
Model echo = (messages, _) => Task.FromResult(messages[^1].Content);
Provider<string> attached = (_, _) => Task.FromResult<Memory?>(memory);

Check("no provider gives an unchanged request", await ShownAsync(null, Question) == Question);

Check(
    "a provider that declines or fails gives an unchanged request",
    await ShownAsync((_, _) => Task.FromResult<Memory?>(null), Question) == Question
        && await ShownAsync((_, _) => throw new("The provider is broken."), Question) == Question);

Check("attached memory is recalled", (await ShownAsync(attached, Question)).Contains(Fact));

const string Unrelated = "Explain photosynthesis.";
Check("an unrelated message recalls nothing", await ShownAsync(attached, Unrelated) == Unrelated);

List<string> asked = [], callers = ["staff", "guest"];
foreach (var caller in callers)
{
    await ShownAsync((access, cancel) => { asked.Add(access); return attached(access, cancel); }, Question, caller);
}
Check("the provider receives each caller's access, once a turn", asked.SequenceEqual(callers));

// Tells the server of a dog, and gives what the model is then shown for one message.
async Task<string> ShownAsync(Provider<string>? provider, string said, string access = "staff")
{
    var scope = new Scope(Guid.NewGuid().ToString());
    await memory.RememberAsync(scope, Fact);
    return await new Assistant<string>(echo, provider).ReplyAsync(access, scope, [new("user", said)]);
}

static void Check(string name, bool holds)
{
    Console.WriteLine($"{(holds ? "PASS" : "FAIL")}: {name}");
    if (!holds) Environment.ExitCode = 1;
}
