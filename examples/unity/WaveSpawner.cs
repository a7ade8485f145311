using System;
using System.Collections;
using UnityEngine;

/// Plays one level of a Wavewright export. The export's time must be in seconds.
/// Assign the JSON to exportFile, subscribe to SpawnRequested, and start Play() as a coroutine.
/// Call EnemyRemoved whenever one of its enemies dies or leaks.
public class WaveSpawner : MonoBehaviour
{
    [Serializable] public class Spawn { public float time; public string enemy; public string path; public float hp; }
    [Serializable] public class Wave { public int number; public float delay; public Spawn[] spawns; }
    [Serializable] public class Level { public string id; public Wave[] waves; }
    [Serializable] public class Units { public string time; }
    [Serializable] public class Export { public Units units; public Level[] levels; }

    public TextAsset exportFile;
    /// The first level, if this is empty.
    public string levelId = "";

    public event Action<int> WaveStarted;
    public event Action<Spawn> SpawnRequested;
    public event Action LevelFinished;

    int alive;

    public void EnemyRemoved() => alive--;

    /// For an enemy that the game adds itself, such as one from a split.
    public void EnemyAdded() => alive++;

    public IEnumerator Play()
    {
        Export export = JsonUtility.FromJson<Export>(exportFile.text);
        Level level = Array.Find(export.levels, own => levelId == "" || own.id == levelId);
        if (level == null || export.units.time != "seconds")
            throw new InvalidOperationException($"The export has no level \"{levelId}\", or is not in seconds.");

        foreach (Wave wave in level.waves)
        {
            for (float left = wave.delay; left > 0; left -= Time.deltaTime) yield return null;
            WaveStarted?.Invoke(wave.number);
            float clock = 0;
            foreach (Spawn spawn in wave.spawns)
            {
                for (; clock < spawn.time; clock += Time.deltaTime) yield return null;
                alive++;
                SpawnRequested?.Invoke(spawn);
            }
            while (alive > 0) yield return null;
        }
        LevelFinished?.Invoke();
    }
}
