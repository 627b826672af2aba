using System.Runtime.InteropServices;

namespace LibProbe
{
    /// <summary>
    /// The light at a point: radiance in cd/m², on the basis (0.282095, 0.488603 y, 0.488603 z, 0.488603 x).
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Sh
    {
        public Rgb Constant, Y, Z, X;

        /// <summary>In lux, with ZH3. A diffuse surface reflects its albedo / π of it.</summary>
        public Rgb Irradiance(Vec3 normal)
        {
            Native.Check(Native.libprobe_irradiance(ref this, ref normal, out Rgb lux));
            return lux;
        }

        /// <summary>The same with no quadratic term, which goes dark on the side away from a strong light.</summary>
        public Rgb LinearIrradiance(Vec3 normal)
        {
            Native.Check(Native.libprobe_linear_irradiance(ref this, ref normal, out Rgb lux));
            return lux;
        }

        /// <summary>The irradiance for the normals +X, -X, +Y, -Y, +Z and -Z.</summary>
        public Rgb[] AmbientCube()
        {
            var faces = new Rgb[6];
            Native.Check(Native.libprobe_ambient_cube(ref this, faces));
            return faces;
        }

        /// <summary>One light, and a uniform rest in lux.</summary>
        public DirectionalLight DominantLight(out Rgb ambient)
        {
            DirectionalLight light;
            Native.Check(Native.libprobe_dominant_light(ref this, out light.Direction, out light.Color, out ambient));
            return light;
        }

        public static Sh operator +(Sh light, Sh other)
        {
            Native.Check(Native.libprobe_sh_add(ref light, ref other));
            return light;
        }

        public static Sh operator *(Sh light, Rgb factor)
        {
            Native.Check(Native.libprobe_sh_scale(ref light, ref factor));
            return light;
        }

        /// <summary>All of the other at a share of 1.</summary>
        public Sh Blended(Sh other, float share)
        {
            Sh light = this;
            Native.Check(Native.libprobe_sh_blend(ref light, ref other, share));
            return light;
        }

        public Sh Rotated(Vec4 quaternion)
        {
            Sh light = this;
            Native.Check(Native.libprobe_sh_rotate(ref light, ref quaternion));
            return light;
        }

        public Sh WithDirectionalLight(Vec3 toward, Rgb lux)
        {
            Sh light = this;
            Native.Check(Native.libprobe_sh_add_directional_light(ref light, ref toward, ref lux));
            return light;
        }

        /// <summary>The offset is from the sample to the lamp. A range of 0 is unlimited.</summary>
        public Sh WithPointLight(Vec3 offset, Rgb candela, float range = 0)
        {
            Sh light = this;
            Native.Check(Native.libprobe_sh_add_point_light(ref light, ref offset, ref candela, range));
            return light;
        }
    }
}
