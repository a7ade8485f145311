// Plays an export with the spawner, as spawns.py describes. Arguments: EXPORT EARLY
// With the arguments EXPORT record SCRIPT FOLDER, it records instead.
using System;
using System.Collections.Generic;
using System.IO;
using System.Text.Json;

if (args[1] == "record")
{
    ScriptedGame.Record(args[0], args[2], args[3]);
    return;
}

const int Lifetime = 300, LastWave = 30;
var spawner = new WaveSpawner { exportFile = new UnityEngine.TextAsset { text = File.ReadAllText(args[0]) } };
var removals = new Queue<int>();
int frame = 0;
bool isRetry = false;
spawner.SpawnRequested += spawn =>
{
    if (isRetry) Console.WriteLine($"spawn {frame} {spawner.SpawningWave.number} {spawn.enemy} {spawn.path} {(int)spawn.hp} {spawner.SpawningHpFactor:F3} ({spawn.status})");
    removals.Enqueue(frame + Lifetime);
};
spawner.LevelFinished += () => Console.WriteLine($"finished {frame}");

var abandoned = spawner.Play();
while (removals.Count < 3) abandoned.MoveNext();
removals.Clear();
isRetry = true;
for (var frames = spawner.Play(); frames.MoveNext() && frame < 1_000_000 && spawner.SpawningWave.number <= LastWave;)
{
    abandoned.MoveNext();
    if (frame++ == 0) spawner.EnemyRemoved();
    for (; removals.Count > 0 && removals.Peek() <= frame; removals.Dequeue()) spawner.EnemyRemoved();
    float bonus = args[1] == "early" ? spawner.CallNextWave() : 0;
    if (bonus > 0) Console.WriteLine($"called {frame} {Math.Round(bonus)}");
}

// Stand-ins for the little of Unity that the spawner and the recorder use.
namespace UnityEngine
{
    public class MonoBehaviour { }
    public class TextAsset { public string text; }
    public struct Vector2 { public float x, y; }
    public static class Application { public static string persistentDataPath; }
    public static class Debug { public static void LogWarning(object message) => Console.Error.WriteLine(message); }
    public static class Time { public const float deltaTime = 1f / 60; }
    public static class JsonUtility
    {
        public static T FromJson<T>(string json) =>
            JsonSerializer.Deserialize<T>(json, new JsonSerializerOptions { IncludeFields = true });
    }
}
