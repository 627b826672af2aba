namespace LibProbe
{
    /// <summary>8-bit sRGB with linear alpha, four bytes a texel, and row 0 at v = 0.</summary>
    public sealed class BakeTexture
    {
        public int Width, Height;
        public byte[] Texels;
    }

    /// <summary>glTF's metallic-roughness material. A texture multiplies its colour, and may be null.</summary>
    public sealed class BakeMaterial
    {
        public Rgb BaseColor = new Rgb(0.8f, 0.8f, 0.8f);
        /// <summary>cd/m², from the front, or from both sides if it is double-sided.</summary>
        public Rgb Emission;
        public BakeTexture BaseColorTexture, EmissionTexture;
        public float Metallic, Roughness = 1;
        /// <summary>The share of light that passes straight through, tinted by the base colour.</summary>
        public float Transmission;
        /// <summary>Above 0, makes holes where the alpha of the base colour's texture is less.</summary>
        public float AlphaCutoff;
        public bool DoubleSided;
    }

    /// <summary>Triangles of one material, counter-clockwise from the front, in glTF's frame.</summary>
    public sealed class BakeMesh
    {
        public int Material;
        public Vec3[] Positions;
        /// <summary>Three for each triangle.</summary>
        public int[] Indices;
        /// <summary>This and the others may be null.</summary>
        public Vec3[] Normals;
        /// <summary>Two for each vertex, for the material's textures.</summary>
        public float[] Uvs;
        public Rgb[] Colors;
    }

    public struct BakeProgress
    {
        public string Stage;
        /// <summary>Of the whole call, from 0 to 1. It never falls.</summary>
        public float Share;
        /// <summary>An estimate, which may rise.</summary>
        public double SecondsLeft;
    }
}
