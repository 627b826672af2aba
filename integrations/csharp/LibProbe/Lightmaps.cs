using System;
using System.Runtime.InteropServices;

namespace LibProbe
{
    /// <summary>The lightmaps of a level, for one thread at a time. What it gives are copies.</summary>
    public sealed class Lightmaps : IDisposable
    {
        readonly LightmapsHandle handle;

        Lightmaps(LightmapsHandle loaded) { handle = loaded; }

        /// <summary>A file that was baked without lightmaps loads, and has no pages.</summary>
        public static Lightmaps Load(string path)
        {
            LightmapsHandle loaded = null;
            Native.Check((text, size) =>
                Native.libprobe_lightmaps_load_mixable_file(Native.Path(path), out loaded, text, size));
            return new Lightmaps(loaded);
        }

        public static Lightmaps Load(byte[] bytes)
        {
            UIntPtr count = Native.Size(Native.NotNull(bytes, nameof(bytes)).Length);
            LightmapsHandle loaded = null;
            Native.Check((text, size) =>
                Native.libprobe_lightmaps_load_mixable_memory(bytes, count, out loaded, text, size));
            return new Lightmaps(loaded);
        }

        public void Dispose() => handle.Dispose();

        public int PageCount => (int)Native.libprobe_lightmap_page_count(handle);
        public int MeshCount => (int)Native.libprobe_lightmap_mesh_count(handle);
        public int InstanceCount => (int)Native.libprobe_lightmap_instance_count(handle);

        public LightmapPage GetPage(int index, int level = 0) => handle.WhileAlive(() =>
        {
            UIntPtr page = Native.Index(index, PageCount, nameof(index));
            var info = new Native.PageInfo { Size = Marshal.SizeOf<Native.PageInfo>() };
            Native.Check(Native.libprobe_lightmap_page(handle, page, 0, ref info));
            Native.Index(level, info.Levels, nameof(level));
            Native.Check(Native.libprobe_lightmap_page(handle, page, level, ref info));
            IntPtr occlusion;
            Native.Check(Native.libprobe_lightmap_occlusion(handle, page, level, out occlusion));
            int layerBytes = checked(4 * info.Width * info.Height);
            return new LightmapPage
            {
                Width = info.Width,
                Height = info.Height,
                Levels = info.Levels,
                Format = info.Format,
                Scale = info.Scale,
                Texels = Native.Bytes(info.Words, checked(4 * (int)info.WordCount)),
                Slopes = Native.Bytes(info.Slopes, checked(3 * layerBytes)),
                Occlusion = Native.Bytes(occlusion, layerBytes),
            };
        });

        public LightmapMesh GetMesh(int index) => handle.WhileAlive(() =>
        {
            var info = new Native.MeshInfo { Size = Marshal.SizeOf<Native.MeshInfo>() };
            Native.Check(Native.libprobe_lightmap_mesh(handle, Native.Index(index, MeshCount, nameof(index)), ref info));
            return new LightmapMesh
            {
                Vertices = Native.Structs<LightmapVertex>(info.Vertices, info.VertexCount),
                Indices = Native.Structs<int>(info.Indices, checked(3 * info.TriangleCount)),
                FirstSheetTriangle = info.FirstSheetTriangle,
                FirstBackVertex = info.FirstBackVertex,
            };
        });

        public LightmapInstance GetInstance(int index) => handle.WhileAlive(() =>
        {
            var info = new Native.InstanceInfo { Size = Marshal.SizeOf<Native.InstanceInfo>() };
            Native.Check(
                Native.libprobe_lightmap_instance(handle, Native.Index(index, InstanceCount, nameof(index)), ref info));
            return new LightmapInstance
            {
                Name = Native.Text(info.Name),
                Node = info.Node,
                Primitive = info.Primitive,
                Copy = info.Copy,
                Mesh = info.Mesh,
                Page = info.Page,
                Rectangle = info.Rectangle,
            };
        });

        /// <summary>For a game that loads no probes.</summary>
        public LightMix CreateMix()
        {
            Native.Check(Native.libprobe_lightmaps_default_mix(handle, out MixHandle mix));
            return new LightMix(mix);
        }

        /// <summary>Mixes about so many texels, and tells whether the pages now show the mix.</summary>
        public bool Update(LightMix mix, out LightmapChange[] changes, int maxItems = int.MaxValue)
        {
            var limit = new UIntPtr(Native.Limit(maxItems, nameof(maxItems)));
            MixHandle weights = Native.NotNull(mix, nameof(mix)).Handle;
            var update = new Native.LightmapUpdate { Size = Marshal.SizeOf<Native.LightmapUpdate>() };
            changes = handle.WhileAlive(() =>
            {
                Native.Check(Native.libprobe_lightmaps_update(handle, weights, limit, ref update));
                return Native.Structs<LightmapChange>(update.Changes, (int)update.ChangeCount);
            });
            return update.IsDone != 0;
        }
    }
}
