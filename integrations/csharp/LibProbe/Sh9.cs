using System.Runtime.InteropServices;

namespace LibProbe
{
    /// <summary>
    /// The light at a point with band 2, whose basis is (1.092548 x y, 1.092548 y z, 0.315392 (3 z² - 1), 1.092548 x z,
    /// 0.546274 (x² - y²)).
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Sh9
    {
        public Sh Linear;
        public Rgb XY, YZ, ZZ, XZ, XXMinusYY;
        readonly uint hasBand2;

        /// <summary>False for a bake without it. Its five coefficients are then 0.</summary>
        public bool HasBand2 => hasBand2 != 0;

        /// <summary>In lux, with band 2 or else with ZH3.</summary>
        public Rgb Irradiance(Vec3 normal)
        {
            Native.Check(Native.libprobe_irradiance9(ref this, ref normal, out Rgb lux));
            return lux;
        }
    }
}
