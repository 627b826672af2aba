using System;
using System.Runtime.InteropServices;

namespace LibProbe
{
    internal sealed class JobHandle : Handle
    {
        protected override void Free() => NativeBaker.libprobe_job_free(handle);
    }

    /// <summary>The declarations of baker.h. Its library is loaded only by a program that bakes.</summary>
    internal static class NativeBaker
    {
        const string Library = "libprobe-baker";
        const CallingConvention Cdecl = CallingConvention.Cdecl;

        [StructLayout(LayoutKind.Sequential)]
        public struct Texture
        {
            public IntPtr Texels;
            public int Width, Height;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Material
        {
            public int Size;
            public Rgb BaseColor, Emission;
            public float Metallic, Roughness, Transmission, AlphaCutoff;
            public int DoubleSided;
            public Texture BaseColorTexture, EmissionTexture;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Mesh
        {
            public int Size, Material, VertexCount, TriangleCount;
            public IntPtr Positions, Indices, Normals, Uvs, Colors;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Progress
        {
            public int Size;
            public float Share;
            public double SecondsLeft;
            public IntPtr Stage;
        }

        [UnmanagedFunctionPointer(Cdecl)]
        public delegate int OnProgress(IntPtr user, ref Progress progress);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_job_create(out JobHandle job);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void libprobe_job_free(IntPtr job);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr libprobe_job_message(JobHandle job);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_job_set_level(JobHandle job, byte[] path);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_job_add_material(JobHandle job, ref Material material);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_job_add_mesh(JobHandle job, ref Mesh mesh);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_job_add_node(JobHandle job, int mesh, float[] matrix, byte[] name, byte[] extras);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_job_set_settings(JobHandle job, byte[] json, byte[] folder);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_job_set_progress(JobHandle job, OnProgress onProgress, IntPtr user);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_job_bake(JobHandle job, byte[] options);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_job_verify(JobHandle job, int points);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_job_export(JobHandle job, byte[] request);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_job_open(JobHandle job, byte[] path);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr libprobe_job_report(JobHandle job);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status libprobe_job_result(JobHandle job, out IntPtr bytes, out UIntPtr size);
    }
}
