// metal_stdlib, beside this folder, has all that the shader takes from here.
