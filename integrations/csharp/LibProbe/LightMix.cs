using System;
using System.Collections.Generic;

namespace LibProbe
{
    /// <summary>A weight for each light group of one bake. It starts as the default mix.</summary>
    public sealed class LightMix : IDisposable
    {
        readonly string[] names;

        internal MixHandle Handle { get; }

        public LightMix(ProbeSet baked) : this(Create(Native.NotNull(baked, nameof(baked)))) { }

        internal LightMix(MixHandle handle)
        {
            Handle = handle;
            names = new string[(int)Native.libprobe_mix_group_count(handle)];
            for (int i = 0; i < names.Length; ++i)
            {
                Native.Check(Native.libprobe_mix_group(handle, Native.Size(i), out IntPtr name, out Rgb weight));
                names[i] = Native.Text(name);
            }
            GC.KeepAlive(handle);
        }

        public void Dispose() => Handle.Dispose();

        public IReadOnlyList<string> Groups => Array.AsReadOnly(names);

        /// <summary>(1, 1, 1) is the light as it was baked.</summary>
        public Rgb this[string group]
        {
            get
            {
                Native.Check(Native.libprobe_mix_group(Handle, Find(group), out IntPtr name, out Rgb weight));
                return weight;
            }
            set { Native.Check(Native.libprobe_mix_set(Handle, Find(group), ref value)); }
        }

        public void Set(string group, float weight) => this[group] = new Rgb(weight, weight, weight);

        /// <summary>Sets the groups of the time of day, and gives the sun. It is highest at 12.</summary>
        public DirectionalLight SetHour(float hour)
        {
            if (float.IsNaN(hour) || float.IsInfinity(hour)) throw new ArgumentOutOfRangeException(nameof(hour));
            DirectionalLight sun;
            if (Native.libprobe_mix_set_hour(Handle, hour, out sun.Direction, out sun.Color) == Status.Ok) return sun;
            throw new InvalidOperationException("The bake has no time of day. Bake it with \"time_of_day\": true.");
        }

        static MixHandle Create(ProbeSet baked)
        {
            Native.Check(Native.libprobe_mix_create(baked.Handle, out MixHandle mix));
            return mix;
        }

        UIntPtr Find(string group)
        {
            int index = Array.IndexOf(names, group);
            if (index >= 0) return Native.Size(index);
            string choices = names.Length > 0 ? $"The choices are: {string.Join(", ", names)}." : "The bake has none.";
            throw new KeyNotFoundException($"No light group is named \"{group}\". {choices}");
        }
    }

    /// <summary>Keeps the probes up with a mix. One thread at a time updates it, and any may take its probes.</summary>
    public sealed class LightMixer : IDisposable
    {
        readonly MixerHandle handle;

        public LightMixer(ProbeSet baked)
        {
            Native.Check(Native.libprobe_mixer_create(Native.NotNull(baked, nameof(baked)).Handle, out handle));
        }

        /// <summary>Its sets live on.</summary>
        public void Dispose() => handle.Dispose();

        /// <summary>For the next set of a stream.</summary>
        public void Follow(ProbeSet baked) =>
            Native.Check(Native.libprobe_mixer_follow(handle, Native.NotNull(baked, nameof(baked)).Handle));

        /// <summary>Mixes about so many probes and texels, and tells whether its probes now show the mix.</summary>
        public bool Update(LightMix mix, int maxItems = int.MaxValue)
        {
            var limit = new UIntPtr(Native.Limit(maxItems, nameof(maxItems)));
            Native.Check(
                Native.libprobe_mixer_update(handle, Native.NotNull(mix, nameof(mix)).Handle, limit, out uint isDone));
            return isDone != 0;
        }

        /// <summary>The newest whole mix, as a new set for you to dispose of.</summary>
        public ProbeSet TakeProbes()
        {
            Native.Check(Native.libprobe_mixer_set(handle, out SetHandle set));
            return new ProbeSet(set);
        }
    }
}
