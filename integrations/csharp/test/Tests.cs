// Holds the binding to probe-query and probe-export. It runs in the folder that ../check has filled.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;
using LibProbe;

static class Tests
{
    const string Level = "level.probes";
    static readonly Vec3 Point = new Vec3(0.25f, 0.75f, -0.5f), Normal = new Vec3(0.48f, -0.6f, 0.64f);
    static readonly Vec3 Up = new Vec3(0, 1, 0);

    static void Require(bool condition, string what)
    {
        if (!condition) throw new Exception(what);
    }

    static void RequireClose(Rgb got, Rgb wanted)
    {
        float error = Math.Abs(got.R - wanted.R) + Math.Abs(got.G - wanted.G) + Math.Abs(got.B - wanted.B);
        Require(error < 1e-4 * (wanted.R + wanted.G + wanted.B), $"{got} is not {wanted}");
    }

    static T Throws<T>(Action action, string pattern) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            Require(Regex.IsMatch(error.Message, pattern), error.Message);
            return error;
        }
        throw new Exception($"no {typeof(T).Name}");
    }

    /// A colour from probe-query, for the point above. The normal is the one above by default.
    static Rgb Query(string field, string arguments, string roughness = "", string normal = "0.48 -0.6 0.64")
    {
        File.WriteAllText("point.txt", $"0.25 0.75 -0.5 {normal} {roughness}");
        var start = new ProcessStartInfo("./probe-query", arguments + " --points point.txt --json");
        start.UseShellExecute = false;
        start.RedirectStandardOutput = true;
        string json = Process.Start(start).StandardOutput.ReadToEnd();
        float[] rgb = Regex.Match(json, $"\"{field}\": *\\[(.*?)\\]").Groups[1].Value.Split(',')
            .Select(number => float.Parse(number, CultureInfo.InvariantCulture)).ToArray();
        return new Rgb(rgb[0], rgb[1], rgb[2]);
    }

    static void TestEveryFunctionIsInTheLibrary() =>
        Marshal.PrelinkAll(typeof(ProbeSet).Assembly.GetType("LibProbe.Native"));

    static void TestTheGuide() => Guide.Run();

    static void TestQueries()
    {
        using (ProbeSet probes = ProbeSet.Load(File.ReadAllBytes(Level)))
        {
            Sh light = probes.Sample(Point);
            RequireClose(light.Irradiance(Normal), Query("irradiance", Level));
            Require(Math.Abs(light.Irradiance(Normal).R / light.LinearIrradiance(Normal).R - 1) > 1e-3, "ZH3");
            RequireClose(light.AmbientCube()[2], light.Irradiance(Up));
            Require(light.DominantLight(out Rgb ambient).Direction.Y > 0.3f && ambient.R >= 0, "light from above");
            RequireClose(probes.Reflection(Point, Normal, 0.3f), Query("radiance", Level + " --reflect", "0.3"));
            var mirror = new Surface { Position = Point, Normal = Up, BaseColor = new Rgb(1, 1, 1), Metallic = 1 };
            Require(Math.Abs(probes.Shade(mirror, Up, false).B / probes.Reflection(Point, Up, 0).B - 1) < 0.01, "mirror");
            Require(probes.Occlusion(Point).Y > 0.99f, "the lamp is in sight");

            Volume volume = probes.GetVolume(0);
            Require(volume.Name == "hall é" && volume.ProbeCount == 18 && volume.Bounds.Max.Y == 1.5f, "the volume");
            GpuAtlas atlas = probes.GetGpuAtlas();
            Require(atlas.Width > atlas.Height && atlas.Height >= 16 && atlas.Texels.Any(t => t != 0), "the atlas");
            Require(probes.GetGpuBuffer().Take(2).SequenceEqual(new uint[] { 1, 1 }), "a volume and a cubemap");
        }
    }

    static void TestBand2()
    {
        using (ProbeSet with = ProbeSet.Load("version2.probes"), without = ProbeSet.Load(Level))
        {
            var batch = new Sh9[2];
            with.Sample9(new[] { Up, Point }, batch, 2);
            Require(batch[1].HasBand2 && !without.Sample9(Point).HasBand2, "which has it");
            RequireClose(batch[1].Irradiance(Normal), Query("irradiance", "version2.probes"));
            RequireClose(batch[1].XY, with.Sample9(Point).XY);
            RequireClose(without.Sample9(Point).Irradiance(Normal), Query("irradiance", Level));
        }
    }

    static void TestBatchesOnManyThreads()
    {
        using (ProbeSet probes = ProbeSet.Load("version1-bricks.probes"))
        {
            Vec3[] positions = Enumerable.Range(0, 300).Select(i => new Vec3(i / 10f - 15, i % 7, i % 23 - 11)).ToArray();
            Parallel.For(0, 8, thread =>
            {
                var light = new Sh[positions.Length];
                probes.Sample(positions, light);
                for (int i = 0; i < light.Length; ++i) Require(light[i].Equals(probes.Sample(positions[i])), "a batch");
            });
        }
    }

    static void TestArithmetic()
    {
        var lux = new Rgb(4, 8, 12);
        Sh fromX = new Sh().WithDirectionalLight(new Vec3(1, 0, 0), lux);
        // Bands 0 and 1 give three quarters of a light that is straight ahead.
        RequireClose(fromX.Rotated(new Vec4(0.5f, 0.5f, 0.5f, 0.5f)).LinearIrradiance(Up), new Rgb(3, 6, 9));
        RequireClose(new Sh().WithPointLight(new Vec3(0, 0.5f, 0), lux).LinearIrradiance(Up), new Rgb(12, 24, 36));
        RequireClose((fromX + fromX * new Rgb(1, 0, 2)).Blended(new Sh(), 0.5f).LinearIrradiance(Up), new Rgb(1, 1, 4.5f));
    }

    static void TestMixing()
    {
        using (ProbeSet baked = ProbeSet.Load(Level))
        using (var mix = new LightMix(baked))
        using (var mixer = new LightMixer(baked))
        {
            Require(mix.Groups.SequenceEqual(new[] { "cellar", "sun_0", "sun_1", "day_sky" }), "the groups");
            mix["cellar"] = new Rgb(9, 2, 0);
            RequireClose(mix["cellar"], new Rgb(9, 2, 0));
            Require(mix.SetHour(9).Color.R > 1, "the sun is up");
            int frames = 1;
            while (!mixer.Update(mix, 10)) ++frames;
            Require(frames > 1, "a budget");
            using (ProbeSet mixed = mixer.TakeProbes())
            {
                RequireClose(mixed.Sample(Point).Irradiance(Normal),
                             Query("irradiance", Level + " --hour 9 --groups cellar=9:2:0"));
            }
        }
    }

    static void TestStreaming()
    {
        using (var stream = new ProbeStream("version1-bricks.probes"))
        {
            StreamStatus status = stream.Update(Point, 100);
            Require(status.Loaded > 0 && status.ResidentRegions == status.Loaded && status.ResidentBytes > 0, "loaded");
            using (ProbeSet probes = stream.TakeProbes())
            using (var mixer = new LightMixer(probes))
            {
                Require(stream.Update(new Vec3(9000, 0, 0), 1).Dropped == status.Loaded, "dropped");
                mixer.Follow(probes);
                RequireClose(probes.Sample(Point).Irradiance(Up),
                             Query("irradiance", "version1-bricks.probes", normal: "0 1 0"));
            }
        }
    }

    static void TestLightmaps()
    {
        using (Lightmaps lightmaps = Lightmaps.Load(Level), same = Lightmaps.Load(File.ReadAllBytes(Level)))
        using (LightMix mix = lightmaps.CreateMix())
        {
            LightmapInstance floor = lightmaps.GetInstance(0);
            LightmapMesh mesh = lightmaps.GetMesh(floor.Mesh);
            Require(floor.Node == 0 && floor.Rectangle.X > 0 && floor.Rectangle.X <= 1, "the instance");
            Require(mesh.Indices.Max() == mesh.Vertices.Length - 1 && mesh.Vertices.All(v => v.Weight0 == 1), "the mesh");

            mix.Set("cellar", 3);
            Require(lightmaps.Update(mix, out LightmapChange[] changes) && changes.Any(c => c.Level == 1), "changes");
            LightmapPage page = lightmaps.GetPage(floor.Page);
            Require(page.Levels == 2 && lightmaps.GetPage(0, 1).Width == page.Width / 2, "the levels");
            Require(page.Slopes.Length == 3 * page.Texels.Length && page.Occlusion.Length == page.Texels.Length, "layers");
            // The largest level ends a KTX2 file.
            byte[] exported = File.ReadAllBytes("lit/lightmap-0.ktx2");
            Require(exported.Skip(exported.Length - page.Texels.Length).SequenceEqual(page.Texels), "as exported");
            Require(!same.GetPage(0).Texels.SequenceEqual(page.Texels), "another mix");
            Throws<ArgumentOutOfRangeException>(() => lightmaps.GetPage(0, 2), "There are 2");
        }
    }

    static void TestErrors()
    {
        Require(Throws<ProbeException>(() => ProbeSet.Load("é.probes"), "é.probes").Status == Status.IoError, "absent");
        byte[] cut = File.ReadAllBytes(Level).Take(999).ToArray();
        Require(Throws<ProbeException>(() => ProbeSet.Load(cut), "999").Status == Status.Truncated, "cut");
        Throws<ProbeException>(() => Lightmaps.Load(new byte[0]), ".");
        Throws<ArgumentNullException>(() => ProbeSet.Load((string)null), "path");

        ProbeSet probes = ProbeSet.Load(Level, LoadOptions.NoLightGroups | LoadOptions.NoReflections);
        Throws<ArgumentException>(() => probes.Sample(new Vec3[3], new Sh[2]), "hold 2 samples");
        Throws<ArgumentOutOfRangeException>(() => probes.GetVolume(-1), "There are 1");
        Throws<KeyNotFoundException>(() => new LightMix(probes).Set("cellar", 0), "The bake has none");
        Throws<KeyNotFoundException>(() => new LightMix(ProbeSet.Load(Level)).Set("attic", 0), "choices are: cellar");
        Throws<InvalidOperationException>(() => new LightMix(probes).SetHour(9), "time_of_day");
        probes.Dispose();
        probes.Dispose();
        Throws<ObjectDisposedException>(() => probes.Sample(Point), "");
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    static void TestEveryFunctionIsInTheBaker() =>
        Marshal.PrelinkAll(typeof(ProbeSet).Assembly.GetType("LibProbe.NativeBaker"));

    static void TestAJobGivesTheBytesOfProbeBake()
    {
        using (var job = new BakeJob())
        {
            job.SetLevel("floor.gltf");
            job.SetSettings(File.ReadAllText("level.json"));
            var shares = new List<float>();
            Require(job.Bake(progress: told => shares.Add(told.Share)).Contains("\"lightmaps\""), "report");
            Require(job.GetResult().SequenceEqual(File.ReadAllBytes(Level)), "bytes");
            Require(shares.Last() == 1 && shares.SequenceEqual(shares.OrderBy(share => share)), "progress");
            job.Export("{\"to\": \"gltf\", \"folder\": \"é\", \"groups\": {\"cellar\": 3}}");
            Require(File.ReadAllBytes("é/lightmap-0.ktx2").SequenceEqual(File.ReadAllBytes("lit/lightmap-0.ktx2")), "export");
        }
    }

    static void TestAJobTakesArraysAndStops()
    {
        using (var job = new BakeJob())
        using (var stop = new CancellationTokenSource())
        {
            var red = new BakeTexture { Width = 1, Height = 1, Texels = new byte[] { 255, 0, 0, 255 } };
            var floor = new BakeMesh
            {
                Material = job.AddMaterial(new BakeMaterial { BaseColor = new Rgb(0.5f, 0.5f, 0.5f), BaseColorTexture = red }),
                Positions = new[] { new Vec3(-900, 0, -500), new Vec3(0, 0, 900), new Vec3(900, 0, -500) },
                Indices = new[] { 0, 1, 2 },
                Uvs = new float[5],
            };
            Throws<ArgumentException>(() => job.AddMesh(floor), "needs 6");
            floor.Uvs = new float[6];
            job.AddNode(job.AddMesh(floor), name: "floor");
            job.SetSettings(@"{""volumes"": [{""min"": [0, 1, 0], ""max"": [0, 1, 0]}], ""reflection_probes"": [],
                ""sky"": {""color"": [1, 1, 1]}, ""samples"": 4096, ""unit_scale"": 1}");
            job.Bake();
            // A floor of albedo 0.5 under a sky of 1 gives pi / 2 lux from below. One path in two meets it, which over
            // 4,096 paths leaves a standard deviation of under 0.05 lux.
            Rgb below = ProbeSet.Load(job.GetResult()).Sample(Up).LinearIrradiance(new Vec3(0, -1, 0));
            Require(Math.Abs(below.R - Math.PI / 2) < 0.2 && below.G < 0.2, $"{below} from below");

            Throws<OperationCanceledException>(() => job.Bake(null, told => stop.Cancel(), stop.Token), "");
            Throws<TimeoutException>(() => job.Bake(null, told => { throw new TimeoutException(); }), "");
            Require(Throws<ProbeException>(() => job.SetSettings("{\"skye\": 1}"), "sky").Status == Status.JobFailed, "typo");
        }
    }

    static void Main()
    {
        foreach (MethodInfo test in typeof(Tests).GetMethods(BindingFlags.Static | BindingFlags.NonPublic))
        {
            if (!test.Name.StartsWith("Test")) continue;
            test.Invoke(null, null);
            Console.WriteLine($"passed: {test.Name}");
        }
    }
}
