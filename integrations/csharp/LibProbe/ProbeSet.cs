using System;

namespace LibProbe
{
    public sealed class Volume
    {
        public string Name { get; internal set; }
        public Box Bounds { get; internal set; }
        public int ProbeCount { get; internal set; }
    }

    /// <summary>The cubemaps as one texture array of RGB9E5, to be filtered linearly.</summary>
    public sealed class GpuAtlas
    {
        public const int Layers = 6;

        public int Width { get; internal set; }
        public int Height { get; internal set; }
        /// <summary>By layer, row and column.</summary>
        public uint[] Texels { get; internal set; }
    }

    /// <summary>
    /// The light probes and reflection probes of a level. Any number of threads may query it, and no query allocates.
    /// </summary>
    public sealed class ProbeSet : IDisposable
    {
        internal SetHandle Handle { get; }

        internal ProbeSet(SetHandle handle) { Handle = handle; }

        public static ProbeSet Load(string path, LoadOptions options = LoadOptions.None)
        {
            SetHandle set = null;
            Native.Check((text, size) => Native.libprobe_load_file(Native.Path(path), options, out set, text, size));
            return new ProbeSet(set);
        }

        /// <summary>For a file in an archive, such as a TextAsset or Godot's res://.</summary>
        public static ProbeSet Load(byte[] bytes, LoadOptions options = LoadOptions.None)
        {
            UIntPtr count = Native.Size(Native.NotNull(bytes, nameof(bytes)).Length);
            SetHandle set = null;
            Native.Check((text, size) => Native.libprobe_load_memory(bytes, count, options, out set, text, size));
            return new ProbeSet(set);
        }

        public void Dispose() => Handle.Dispose();

        /// <summary>Outside every volume, a position clamps to the nearest.</summary>
        public Sh Sample(Vec3 position)
        {
            Native.Check(Native.libprobe_sample(Handle, ref position, Native.Size(1), out Sh light));
            return light;
        }

        /// <summary>Faster than a call for each position.</summary>
        public void Sample(Vec3[] positions, Sh[] light) =>
            Sample(positions, light, Native.NotNull(positions, nameof(positions)).Length);

        /// <summary>The same for the first so many, so that the arrays can serve in every frame.</summary>
        public void Sample(Vec3[] positions, Sh[] light, int count)
        {
            CheckRoom(positions, light, count);
            Native.Check(Native.libprobe_sample(Handle, positions, Native.Size(count), light));
        }

        /// <summary>As Sample(), with band 2 if the bake has it.</summary>
        public Sh9 Sample9(Vec3 position)
        {
            Native.Check(Native.libprobe_sample9(Handle, ref position, Native.Size(1), out Sh9 light));
            return light;
        }

        public void Sample9(Vec3[] positions, Sh9[] light, int count)
        {
            CheckRoom(positions, light, count);
            Native.Check(Native.libprobe_sample9(Handle, positions, Native.Size(count), light));
        }

        static void CheckRoom<T>(Vec3[] positions, T[] light, int count)
        {
            int room = Math.Min(Native.NotNull(positions, nameof(positions)).Length,
                                Native.NotNull(light, nameof(light)).Length);
            if (count < 0 || count > room) throw new ArgumentException($"The arrays hold {room} samples, not {count}.");
        }

        /// <summary>The radiance in cd/m² that is seen along a direction, blurred for glTF's roughness.</summary>
        public Rgb Reflection(Vec3 position, Vec3 direction, float roughness)
        {
            Native.Check(Native.libprobe_reflection(Handle, ref position, ref direction, roughness, out Rgb radiance));
            return radiance;
        }

        /// <summary>The radiance in cd/m² that leaves a surface, from both kinds of probe, with ZH3.</summary>
        public Rgb Shade(Surface surface, Vec3 toEye, bool dimReflections = true)
        {
            uint flags = dimReflections ? Native.ShadeDimReflections : 0;
            Native.Check(Native.libprobe_shade(Handle, ref surface, ref toEye, flags, out Rgb radiance));
            return radiance;
        }

        /// <summary>For each of the four occlusion channels, the share of its light that arrives.</summary>
        public Vec4 Occlusion(Vec3 position)
        {
            Native.Check(Native.libprobe_occlusion(Handle, ref position, out Vec4 shares));
            return shares;
        }

        public int VolumeCount => (int)Native.libprobe_volume_count(Handle);

        public Volume GetVolume(int index) => Handle.WhileAlive(() =>
        {
            Native.VolumeInfo info;
            Native.Check(Native.libprobe_volume(Handle, Native.Index(index, VolumeCount, nameof(index)), out info));
            return new Volume { Name = Native.Text(info.Name), Bounds = info.Bounds, ProbeCount = info.ProbeCount };
        });

        /// <summary>All that libprobe's shaders read but the cubemaps: the ByteAddressBuffer of libprobe.hlsl.</summary>
        public uint[] GetGpuBuffer()
        {
            Native.Check(Native.libprobe_gpu_buffer(Handle, null, UIntPtr.Zero, out UIntPtr count));
            var words = new uint[(int)count];
            Native.Check(Native.libprobe_gpu_buffer(Handle, words, count, out count));
            return words;
        }

        public GpuAtlas GetGpuAtlas()
        {
            Native.Check(Native.libprobe_gpu_atlas(Handle, null, UIntPtr.Zero, out int width, out int height));
            var texels = new uint[checked(GpuAtlas.Layers * width * height)];
            Native.Check(Native.libprobe_gpu_atlas(Handle, texels, Native.Size(texels.Length), out width, out height));
            return new GpuAtlas { Width = width, Height = height, Texels = texels };
        }
    }
}
