using System;
using System.IO;
using System.Text.Json;

var spawner = new WaveSpawner { exportFile = new UnityEngine.TextAsset { text = File.ReadAllText(args[0]) } };
int wave = 0;
spawner.WaveStarted += number => wave = number;
spawner.SpawnRequested += spawn =>
{
    Console.WriteLine($"spawn {wave} {Math.Round(spawn.time * 60)} {spawn.enemy} {spawn.path} {(int)spawn.hp}");
    spawner.EnemyRemoved();
};
for (var frames = spawner.Play(); frames.MoveNext();) { }

// Stand-ins for the little of Unity that the spawner uses.
namespace UnityEngine
{
    public class MonoBehaviour { }
    public class TextAsset { public string text; }
    public static class Time { public const float deltaTime = 1f / 60; }
    public static class JsonUtility
    {
        public static T FromJson<T>(string json) =>
            JsonSerializer.Deserialize<T>(json, new JsonSerializerOptions { IncludeFields = true });
    }
}
