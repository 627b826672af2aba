// libprobe/lightmaps.hpp says more of each field.

using System.Runtime.InteropServices;

namespace LibProbe
{
    public enum LightmapFormat { Rgb9e5, Bc6h }

    /// <summary>One mip level of a page. Row 0 is at v = 0.</summary>
    public sealed class LightmapPage
    {
        public int Width { get; internal set; }
        public int Height { get; internal set; }
        public int Levels { get; internal set; }
        public LightmapFormat Format { get; internal set; }
        /// <summary>A texel times this is the irradiance in lux.</summary>
        public float Scale { get; internal set; }
        public byte[] Texels { get; internal set; }
        /// <summary>Three layers of signed RGBA8, or null if the bake was not directional.</summary>
        public byte[] Slopes { get; internal set; }
        /// <summary>RGBA8, or null if no light has an occlusion channel.</summary>
        public byte[] Occlusion { get; internal set; }
    }

    /// <summary>Its attributes are the weighted sum of those of three vertices of the original mesh.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct LightmapVertex
    {
        public int Source0, Source1, Source2;
        public float Weight0, Weight1, Weight2;
        public float U, V;
    }

    /// <summary>What to draw in place of an original mesh, or of its part on one page.</summary>
    public sealed class LightmapMesh
    {
        public LightmapVertex[] Vertices { get; internal set; }
        public int[] Indices { get; internal set; }
        /// <summary>From here on, cull the back faces, whatever the material says.</summary>
        public int FirstSheetTriangle { get; internal set; }
        /// <summary>From here on, negate the normals and the tangents.</summary>
        public int FirstBackVertex { get; internal set; }
    }

    /// <summary>One draw.</summary>
    public sealed class LightmapInstance
    {
        public string Name { get; internal set; }
        /// <summary>In the glTF file, as are the primitive, and the copy among the node's GPU instances.</summary>
        public int Node { get; internal set; }
        public int Primitive { get; internal set; }
        public int Copy { get; internal set; }
        public int Mesh { get; internal set; }
        public int Page { get; internal set; }
        /// <summary>The page is read at uv * (X, Y) + (Z, W).</summary>
        public Vec4 Rectangle { get; internal set; }
    }

    /// <summary>Rows to upload again, with the scale of their page.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct LightmapChange
    {
        public int Page, Level, FirstRow, Rows;
    }
}
