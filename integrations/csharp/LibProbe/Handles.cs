using System;
using System.Runtime.InteropServices;

namespace LibProbe
{
    /// <summary>Keeps a native object alive during each call, even if another thread disposes of it.</summary>
    internal abstract class Handle : SafeHandle
    {
        protected Handle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>Does the same for work that reads the object's memory after a call.</summary>
        public T WhileAlive<T>(Func<T> work)
        {
            bool isHeld = false;
            try
            {
                DangerousAddRef(ref isHeld);
                return work();
            }
            finally
            {
                if (isHeld) DangerousRelease();
            }
        }

        protected abstract void Free();

        protected override bool ReleaseHandle()
        {
            Free();
            return true;
        }
    }

    internal sealed class SetHandle : Handle
    {
        protected override void Free() => Native.libprobe_free(handle);
    }

    internal sealed class StreamHandle : Handle
    {
        protected override void Free() => Native.libprobe_stream_free(handle);
    }

    internal sealed class MixHandle : Handle
    {
        protected override void Free() => Native.libprobe_mix_free(handle);
    }

    internal sealed class MixerHandle : Handle
    {
        protected override void Free() => Native.libprobe_mixer_free(handle);
    }

    internal sealed class LightmapsHandle : Handle
    {
        protected override void Free() => Native.libprobe_lightmaps_free(handle);
    }
}
