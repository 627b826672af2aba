// The ways from a sample to irradiance.

const float pi = libprobe_pi;
const int zh3_basis = 1, ambient_cube_basis = 2, band2_basis = 3;
uniform int basis;

LibprobeSh9 without_band2(LibprobeSh light) {
    return LibprobeSh9(light, vec3(0.0), vec4(0.0), 0.0);
}

vec3 basis_irradiance(LibprobeSh9 light, vec3 normal) {
    return basis == band2_basis          ? libprobe_irradiance9(light, normal)
           : basis == zh3_basis          ? libprobe_irradiance(light.sh, normal)
           : basis == ambient_cube_basis ? libprobe_irradiance_ambient_cube(light.sh, normal)
                                         : libprobe_linear_irradiance(light.sh, normal);
}
