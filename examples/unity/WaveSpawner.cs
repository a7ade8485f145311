using System;
using System.Collections;
using System.Collections.Generic;
using UnityEngine;

/// Plays one level of a Wavewright export. The export's time must be in seconds.
/// Assign the JSON to exportFile, subscribe to SpawnRequested, and start Play() as a coroutine.
/// Call EnemyRemoved whenever one of its enemies dies or leaks.
/// To retry the level, remove its enemies and start Play() again; the earlier coroutine ends by itself.
public class WaveSpawner : MonoBehaviour
{
    [Serializable] public class Spawn { public float time; public string enemy; public string path; public float hp; }
    [Serializable] public class Wave { public int number; public float delay; public float bonus; public Spawn[] spawns; }
    [Serializable] public class Units { public string time; }
    [Serializable] public class Export { public Units units; public Level[] levels; }

    /// The fields from delay_from on are empty or zero for a level that sets none of them.
    [Serializable]
    public class Level
    {
        public string id;
        public Wave[] waves;
        public string delay_from;
        public string building;
        public float interest;
        public bool can_call_early;
        public float early_bonus;
        public string[] tower_pool;
    }

    class Spawning { public Wave wave; public double start; public int next; }

    /// All that one try at the level changes, so that a retry starts clean.
    class Attempt
    {
        public Level level;
        public int started, alive;
        public double clock;
        /// When the wait for the next wave begins, and when it ends. Infinite while that is not known.
        public double waitFrom, due = double.PositiveInfinity;
        public readonly List<Spawning> spawning = new List<Spawning>();

        public void WaitForNextWave(double from)
        {
            if (started == level.waves.Length) return;
            waitFrom = from;
            due = from + level.waves[started].delay;
        }
    }

    public TextAsset exportFile;
    /// The first level, if this is empty.
    public string levelId = "";

    public event Action<int> WaveStarted;
    public event Action<Spawn> SpawnRequested;
    public event Action LevelFinished;

    /// The level in the export, for its interest, tower pool and the rest.
    public Level CurrentLevel => current?.level;
    /// During SpawnRequested: the wave that the enemy belongs to.
    public Wave SpawningWave { get; private set; }

    Attempt current;

    public void EnemyRemoved()
    {
        // An enemy of an abandoned try may report after the next has begun.
        if (current != null && current.alive > 0) current.alive--;
    }

    /// For an enemy that the game adds itself, such as one from a split.
    public void EnemyAdded()
    {
        if (current != null) current.alive++;
    }

    /// Starts the next wave now, if the level allows that and its countdown is running. Returns the gold to pay for it.
    public float CallNextWave()
    {
        if (current == null || !current.level.can_call_early || current.started == 0) return 0;
        if (double.IsInfinity(current.due) || current.clock < current.waitFrom) return 0;
        double skipped = Math.Max(current.due - current.clock, 0);
        current.due -= skipped;
        return (float)skipped * current.level.early_bonus;
    }

    public IEnumerator Play()
    {
        Export export = JsonUtility.FromJson<Export>(exportFile.text);
        Level level = Array.Find(export.levels, own => levelId == "" || own.id == levelId);
        if (level == null || export.units.time != "seconds")
            throw new InvalidOperationException($"The export has no level \"{levelId}\", or is not in seconds.");

        Attempt attempt = current = new Attempt { level = level };
        attempt.WaitForNextWave(0);
        for (; attempt == current; attempt.clock += Time.deltaTime)
        {
            // A handler may restart the level.
            while (attempt == current && (StartDueWave(attempt) || SendDueSpawn(attempt))) { }
            if (attempt == current && attempt.started > 0 && attempt.alive == 0 && attempt.spawning.Count == 0)
            {
                if (attempt.started == level.waves.Length)
                {
                    LevelFinished?.Invoke();
                    yield break;
                }
                if (double.IsInfinity(attempt.due)) attempt.WaitForNextWave(attempt.clock);
            }
            yield return null;
        }
    }

    bool StartDueWave(Attempt attempt)
    {
        double start = attempt.due;
        if (start > attempt.clock) return false;
        Wave wave = attempt.level.waves[attempt.started++];
        attempt.due = double.PositiveInfinity;
        bool hasSpawns = wave.spawns.Length > 0;
        if (hasSpawns) attempt.spawning.Add(new Spawning { wave = wave, start = start });
        if (attempt.level.delay_from == "first_spawn") attempt.WaitForNextWave(start);
        if (attempt.level.delay_from == "last_spawn")
            attempt.WaitForNextWave(start + (hasSpawns ? wave.spawns[wave.spawns.Length - 1].time : 0));
        WaveStarted?.Invoke(wave.number);
        return true;
    }

    bool SendDueSpawn(Attempt attempt)
    {
        foreach (Spawning own in attempt.spawning)
        {
            Spawn spawn = own.wave.spawns[own.next];
            if (own.start + spawn.time > attempt.clock) continue;
            if (++own.next == own.wave.spawns.Length) attempt.spawning.Remove(own);
            attempt.alive++;
            SpawningWave = own.wave;
            SpawnRequested?.Invoke(spawn);
            return true;
        }
        return false;
    }
}
