// The three ways from a sample to irradiance.

const float pi = libprobe_pi;
const int zh3_basis = 1, ambient_cube_basis = 2;
uniform int basis;

vec3 basis_irradiance(LibprobeSh light, vec3 normal) {
    return basis == zh3_basis            ? libprobe_irradiance(light, normal)
           : basis == ambient_cube_basis ? libprobe_irradiance_ambient_cube(light, normal)
                                         : libprobe_linear_irradiance(light, normal);
}
