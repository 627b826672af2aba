using System;
using System.Runtime.InteropServices;

namespace LibProbe
{
    [StructLayout(LayoutKind.Sequential)]
    public struct StreamStatus
    {
        internal int Size;
        /// <summary>Regions, by this update.</summary>
        public int Loaded, Dropped;
        /// <summary>Wanted, but past the limit on loads.</summary>
        public int Pending;
        public long ResidentRegions, ResidentBytes;
    }

    /// <summary>
    /// Loads and drops the bricks of a file by region. One thread at a time updates it, and any may take its probes.
    /// </summary>
    public sealed class ProbeStream : IDisposable
    {
        readonly StreamHandle handle;

        public ProbeStream(string path, LoadOptions options = LoadOptions.None)
        {
            StreamHandle opened = null;
            Native.Check((text, size) =>
                Native.libprobe_stream_open_file(Native.Path(path), options, out opened, text, size));
            handle = opened;
        }

        /// <summary>Its sets live on.</summary>
        public void Dispose() => handle.Dispose();

        /// <summary>Keeps the regions within so many metres, or the nearest that fit in so many bytes.</summary>
        public StreamStatus Update(Vec3 position, float radius, int maxLoads = int.MaxValue, int maxBytes = int.MaxValue)
        {
            var request = new Native.StreamRequest
            {
                Size = Marshal.SizeOf<Native.StreamRequest>(),
                Position = position,
                Radius = radius,
                MaxLoads = Native.Limit(maxLoads, nameof(maxLoads)),
                MaxBytes = Native.Limit(maxBytes, nameof(maxBytes)),
            };
            var status = new StreamStatus { Size = Marshal.SizeOf<StreamStatus>() };
            Native.Check((text, size) => Native.libprobe_stream_update(handle, ref request, ref status, text, size));
            return status;
        }

        /// <summary>The light as of the last update, as a new set for you to dispose of.</summary>
        public ProbeSet TakeProbes()
        {
            Native.Check(Native.libprobe_stream_set(handle, out SetHandle set));
            return new ProbeSet(set);
        }
    }
}
