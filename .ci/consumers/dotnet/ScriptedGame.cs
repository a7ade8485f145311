// Plays the game that recorders.py describes, and records it.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityEngine;

public static class ScriptedGame
{
    public class Step { public int wave; public int frame; public string @do; public string id; public float[][] places; public bool? has_gun; }
    public class Attempt { public bool is_endless; public Step[] steps; }

    const int Lifetime = 330;

    static readonly WaveSpawner spawner = new();
    static readonly RunRecorder recorder = new() { folder = "dotnet" };
    static readonly Queue<(int wave, int leaksAt)> enemies = new();
    static int frame, wave, waveStart;

    public static void Record(string export, string script, string folder)
    {
        // A decimal comma must not reach the file.
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        culture.NumberFormat.NumberDecimalSeparator = ",";
        CultureInfo.CurrentCulture = culture;
        Application.persistentDataPath = folder;
        spawner.exportFile = new TextAsset { text = File.ReadAllText(export) };
        spawner.WaveStarted += number => (wave, waveStart) = (number, frame);
        spawner.SpawnRequested += spawn =>
        {
            Print($"spawn {spawner.SpawningWave.number} {spawn.hp}");
            enemies.Enqueue((spawner.SpawningWave.number, frame + Lifetime));
        };
        recorder.Attach(spawner);
        foreach (Attempt attempt in JsonUtility.FromJson<Attempt[]>(File.ReadAllText(script))) Play(attempt);
        typeof(RunRecorder).GetMethod("OnDestroy", BindingFlags.NonPublic | BindingFlags.Instance).Invoke(recorder, null);
    }

    static void Play(Attempt attempt)
    {
        Print($"try");
        enemies.Clear();
        frame = wave = waveStart = 0;
        bool hasGun = false, isArmed = false;
        spawner.playsEndlessly = attempt.is_endless;
        for (var frames = spawner.Play(); frames.MoveNext(); frame++)
        {
            foreach (Step step in attempt.steps.Where(own => own.wave == wave && own.frame == frame - waveStart))
            {
                Act(step);
                hasGun = step.has_gun ?? hasGun;
                if (step.@do is "lost" or "left" or "stop") return;
            }
            if (spawner.CurrentLevel.building == "any_time" || frame == waveStart) isArmed = hasGun;
            while (enemies.Count > 0 && (isArmed || enemies.Peek().leaksAt <= frame))
            {
                int sentBy = enemies.Dequeue().wave;
                spawner.EnemyRemoved();
                if (isArmed) continue;
                Print($"leak {sentBy}");
                recorder.Leaked(sentBy);
            }
        }
        recorder.Won();
    }

    static void Act(Step step)
    {
        if (step.@do == "call") Print($"called {spawner.CallNextWave()}");
        if (step.@do is "call" or "stop") return;
        var places = step.places.Select(own => (object)new Vector2 { x = own[0], y = own[1] });
        string method = char.ToUpperInvariant(step.@do[0]) + step.@do[1..];
        typeof(RunRecorder).GetMethod(method).Invoke(recorder, (step.id == null ? places : places.Prepend(step.id)).ToArray());
    }

    static void Print(FormattableString line) => Console.WriteLine(FormattableString.Invariant(line));
}
