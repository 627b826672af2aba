using System;
using System.Runtime.InteropServices;
using System.Text;

namespace LibProbe
{
    /// <summary>The declarations of probe.h and light_groups.h, and what turns their results into C#'s.</summary>
    internal static class Native
    {
        const string Library = "libprobe";
        const CallingConvention Cdecl = CallingConvention.Cdecl;

        public const uint ShadeDimReflections = 1;

        public delegate Status Reporting(byte[] message, UIntPtr messageSize);

        public static void Check(Status status)
        {
            if (status != Status.Ok) throw new ProbeException(status, Text(libprobe_status_text(status)));
        }

        /// <summary>For a function that writes a message.</summary>
        public static void Check(Reporting call)
        {
            var message = new byte[1024];
            Status status = call(message, Size(message.Length));
            if (status == Status.Ok) return;
            throw new ProbeException(status, Encoding.UTF8.GetString(message, 0, Array.IndexOf(message, (byte)0)));
        }

        public static UIntPtr Size(int count) => new UIntPtr(checked((uint)count));

        public static UIntPtr Index(int index, int count, string name)
        {
            if (index >= 0 && index < count) return Size(index);
            throw new ArgumentOutOfRangeException(name, index, $"There are {count}.");
        }

        /// <summary>In C, 0 lifts a limit.</summary>
        public static uint Limit(int limit, string name)
        {
            if (limit < 1) throw new ArgumentOutOfRangeException(name, limit, "It must be at least 1.");
            return limit == int.MaxValue ? 0 : (uint)limit;
        }

        public static T NotNull<T>(T value, string name) where T : class
        {
            if (value == null) throw new ArgumentNullException(name);
            return value;
        }

        public static byte[] Path(string path)
        {
            if (NotNull(path, nameof(path)).Contains("\0")) throw new ArgumentException("It has a zero.", nameof(path));
            return Encoding.UTF8.GetBytes(path + "\0");
        }

        public static string Text(IntPtr utf8)
        {
            int length = 0;
            while (Marshal.ReadByte(utf8, length) != 0) ++length;
            return Encoding.UTF8.GetString(Bytes(utf8, length));
        }

        /// <summary>Null for a null pointer.</summary>
        public static byte[] Bytes(IntPtr source, int count)
        {
            if (source == IntPtr.Zero) return null;
            var bytes = new byte[count];
            Marshal.Copy(source, bytes, 0, count);
            return bytes;
        }

        public static T[] Structs<T>(IntPtr source, int count) where T : struct
        {
            var items = new T[count];
            if (count == 0) return items;
            byte[] bytes = Bytes(source, checked(count * Marshal.SizeOf<T>()));
            GCHandle pin = GCHandle.Alloc(items, GCHandleType.Pinned);
            Marshal.Copy(bytes, 0, pin.AddrOfPinnedObject(), bytes.Length);
            pin.Free();
            return items;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct VolumeInfo
        {
            public IntPtr Name;
            public Box Bounds;
            public int CountX, CountY, CountZ, ProbeCount;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct StreamRequest
        {
            public int Size;
            public Vec3 Position;
            public float Radius;
            public uint MaxLoads;
            public ulong MaxBytes;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct PageInfo
        {
            public int Size, Width, Height, Levels;
            public LightmapFormat Format;
            public float Scale;
            public IntPtr Words;
            public UIntPtr WordCount;
            public IntPtr Slopes;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct MeshInfo
        {
            public int Size, VertexCount, TriangleCount, FirstSheetTriangle, FirstBackVertex;
            public IntPtr Vertices, Indices;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct InstanceInfo
        {
            public int Size, Instance, Node, Primitive, Copy, Mesh, Page;
            public Vec4 Rectangle;
            public IntPtr Name;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct LightmapUpdate
        {
            public int Size, IsDone;
            public IntPtr Changes;
            public UIntPtr ChangeCount;
        }

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr libprobe_status_text(Status status);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_load_file(
            byte[] path, LoadOptions flags, out SetHandle set, [Out] byte[] message, UIntPtr messageSize);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_load_memory(
            byte[] bytes, UIntPtr size, LoadOptions flags, out SetHandle set, [Out] byte[] message, UIntPtr messageSize);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void libprobe_free(IntPtr set);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_stream_open_file(
            byte[] path, LoadOptions flags, out StreamHandle stream, [Out] byte[] message, UIntPtr messageSize);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_stream_update(
            StreamHandle stream, ref StreamRequest request, ref StreamStatus status, [Out] byte[] message, UIntPtr messageSize);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_stream_set(StreamHandle stream, out SetHandle set);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void libprobe_stream_free(IntPtr stream);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_sample(SetHandle set, ref Vec3 positions, UIntPtr count, out Sh light);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_sample(
            SetHandle set, [In] Vec3[] positions, UIntPtr count, [Out] Sh[] light);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_irradiance(ref Sh light, ref Vec3 normal, out Rgb lux);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_sample9(SetHandle set, ref Vec3 positions, UIntPtr count, out Sh9 light);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_sample9(
            SetHandle set, [In] Vec3[] positions, UIntPtr count, [Out] Sh9[] light);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_irradiance9(ref Sh9 light, ref Vec3 normal, out Rgb lux);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_linear_irradiance(ref Sh light, ref Vec3 normal, out Rgb lux);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_ambient_cube(ref Sh light, [Out] Rgb[] faces);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_dominant_light(
            ref Sh light, out Vec3 direction, out Rgb color, out Rgb ambient);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_reflection(
            SetHandle set, ref Vec3 position, ref Vec3 direction, float roughness, out Rgb radiance);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_shade(
            SetHandle set, ref Surface surface, ref Vec3 toEye, uint flags, out Rgb radiance);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_occlusion(SetHandle set, ref Vec3 position, out Vec4 shares);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern UIntPtr libprobe_volume_count(SetHandle set);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_volume(SetHandle set, UIntPtr volume, out VolumeInfo info);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_gpu_buffer(
            SetHandle set, [Out] uint[] words, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_gpu_atlas(
            SetHandle set, [Out] uint[] texels, UIntPtr capacity, out int width, out int height);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_mix_create(SetHandle set, out MixHandle mix);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void libprobe_mix_free(IntPtr mix);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern UIntPtr libprobe_mix_group_count(MixHandle mix);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_mix_group(MixHandle mix, UIntPtr group, out IntPtr name, out Rgb weight);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_mix_set(MixHandle mix, UIntPtr group, ref Rgb weight);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_mix_set_hour(MixHandle mix, float hour, out Vec3 direction, out Rgb color);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_mixer_create(SetHandle baked, out MixerHandle mixer);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void libprobe_mixer_free(IntPtr mixer);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_mixer_follow(MixerHandle mixer, SetHandle baked);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_mixer_update(
            MixerHandle mixer, MixHandle mix, UIntPtr maxItems, out uint isDone);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_mixer_set(MixerHandle mixer, out SetHandle set);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_lightmaps_load_mixable_file(
            byte[] path, out LightmapsHandle lightmaps, [Out] byte[] message, UIntPtr messageSize);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_lightmaps_load_mixable_memory(
            byte[] bytes, UIntPtr size, out LightmapsHandle lightmaps, [Out] byte[] message, UIntPtr messageSize);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void libprobe_lightmaps_free(IntPtr lightmaps);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_lightmaps_default_mix(LightmapsHandle lightmaps, out MixHandle mix);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_lightmaps_update(
            LightmapsHandle lightmaps, MixHandle mix, UIntPtr maxItems, ref LightmapUpdate update);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern UIntPtr libprobe_lightmap_page_count(LightmapsHandle lightmaps);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern UIntPtr libprobe_lightmap_mesh_count(LightmapsHandle lightmaps);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern UIntPtr libprobe_lightmap_instance_count(LightmapsHandle lightmaps);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_lightmap_page(
            LightmapsHandle lightmaps, UIntPtr page, int level, ref PageInfo info);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_lightmap_occlusion(
            LightmapsHandle lightmaps, UIntPtr page, int level, out IntPtr texels);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_lightmap_mesh(LightmapsHandle lightmaps, UIntPtr mesh, ref MeshInfo info);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_lightmap_instance(
            LightmapsHandle lightmaps, UIntPtr instance, ref InstanceInfo info);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_sh_add(ref Sh light, ref Sh other);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_sh_scale(ref Sh light, ref Rgb factor);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_sh_blend(ref Sh light, ref Sh other, float share);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_sh_rotate(ref Sh light, ref Vec4 rotation);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_sh_add_directional_light(ref Sh light, ref Vec3 toward, ref Rgb lux);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_sh_add_point_light(
            ref Sh light, ref Vec3 offset, ref Rgb candela, float range);
    }
}
