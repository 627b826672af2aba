using System;
using System.Runtime.InteropServices;

namespace LibProbe
{
    /// <summary>In glTF's frame: right-handed, +Y up, metres. Directions and normals have unit length.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Vec3
    {
        public float X, Y, Z;

        public Vec3(float x, float y, float z) { X = x; Y = y; Z = z; }

        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    /// <summary>Linear Rec. 709.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Rgb
    {
        public float R, G, B;

        public Rgb(float r, float g, float b) { R = r; G = g; B = b; }

        public override string ToString() => FormattableString.Invariant($"({R}, {G}, {B})");
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Vec4
    {
        public float X, Y, Z, W;

        public Vec4(float x, float y, float z, float w) { X = x; Y = y; Z = z; W = w; }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Box
    {
        public Vec3 Min, Max;
    }

    /// <summary>A point of a surface with glTF's metallic-roughness material.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Surface
    {
        public Vec3 Position, Normal;
        public Rgb BaseColor;
        public float Metallic, Roughness;
    }

    /// <summary>Light from one side, for an engine to draw.</summary>
    public struct DirectionalLight
    {
        /// <summary>Toward the light.</summary>
        public Vec3 Direction;
        /// <summary>Lux on a surface that faces it.</summary>
        public Rgb Color;
    }

    /// <summary>What to leave out of memory.</summary>
    [Flags]
    public enum LoadOptions : uint
    {
        None = 0,
        NoReflections = 1,
        NoLeakGuard = 2,
        NoLightGroups = 4,
    }

    public enum Status
    {
        Ok, InvalidArgument, OutOfMemory, IoError, NotAProbeFile, Truncated, Corrupt, NewerVersion,
        /// <summary>Of a <see cref="BakeJob"/>.</summary>
        JobFailed = 100, JobCancelled, JobRejected,
    }

    public sealed class ProbeException : Exception
    {
        public Status Status { get; }

        public ProbeException(Status status, string message) : base(message) { Status = status; }
    }
}
