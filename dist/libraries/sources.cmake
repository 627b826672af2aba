# The libraries that the downloads link, as their makers released them: each one's archive in Debian's pool, and its
# SHA-256 from Debian's signed index. To change a version, take both from `apt-get source --print-uris PACKAGE`.

pin(catch2 c/catch2/catch2_2.13.10.orig.tar.gz
  2f4fe284449cf17394350e027ae21958973a61b9161197d416e2dfca16167686)
pin(cli11 c/cli11/cli11_2.1.2+ds.orig.tar.xz
  8143d20b688e98ccce8e24562d3b68e5f47c12e896c42c7ca8553dbde5bed55d)
pin(draco d/draco/draco_1.5.6+dfsg.orig.tar.xz
  6c4de20c08bc53a7c591b411172ad33653cf944036fee8b037ed2318fa5c0107)
pin(eigen e/eigen3/eigen3_3.4.0.orig.tar.bz2
  b4c198460eba6f28d34894e3a5710998818515104d6e74e5cc331ce31e46e626)
pin(embree e/embree/embree_4.3.3+dfsg.orig.tar.xz
  e1f5b92ce398f977fd70af5c198e16a00e49c8c679e4d2a5c2afabdb7336bd41)
pin(epoxy libe/libepoxy/libepoxy_1.5.10.orig.tar.gz
  a7ced37f4102b745ac86d6a70a9da399cc139ff168ba6b8002b4d8d43c900c15)
pin(fccp f/fast-cpp-csv-parser/fast-cpp-csv-parser_0.0+git20160525~9bf299c.orig.tar.xz
  7523d22b56088427851c6c43d05cb55a04de627c82e334b381006b7ed58221e6)
pin(fmt f/fmtlib/fmtlib_9.1.0+ds1.orig.tar.gz
  84ce1c2d0be3a9863935137969dcec6970125caac032f82474640bfc81463583)
pin(glfw g/glfw3/glfw3_3.4.orig.tar.gz
  c038d34200234d071fae9345bc455e4a8f2f544ab60150765d7704e08f3dac01)
pin(imath i/imath/imath_3.1.12.orig.tar.gz
  8a1bc258f3149b5729c2f4f8ffd337c0e57f09096e4ba9784329f40c4a9035da)
pin(imgui i/imgui/imgui_1.86+ds.orig.tar.xz
  0dace0e8e57d298eb6e93af12dc19420cb96330832f6495c733b90aeeef11f64)
pin(json n/nlohmann-json3/nlohmann-json3_3.11.2.orig.tar.gz
  d69f9deb6a75e2580465c6c4c5111b89c4dc2fa94e3a85fcd2ffcd9a143d9273)
pin(libwebp libw/libwebp/libwebp_1.5.0.orig.tar.gz
  7d6fab70cf844bf6769077bd5d7a74893f8ffd4dfb42861745750c63c2a5c92c)
pin(meshoptimizer m/meshoptimizer/meshoptimizer_0.22+dfsg.orig.tar.xz
  eafe61c2e8840874cb9204f19fc9553d93221f722182ce79c0a1f8d960292470)
pin(openexr o/openexr/openexr_3.1.13.orig.tar.gz
  26d265d8cf8df4dad115b066ba209118ca8832cda076ec704ce1a57f827c75c6)
pin(stb libs/libstb/libstb_0.0~git20241109.5c20573+ds.orig.tar.xz
  a3a5820445a7dd063516bb542a5cd54ced8efc9c5a30bfbaae1bab6dec2c1a74)
pin(tinygltf t/tinygltf/tinygltf_2.7.0+dfsg.orig.tar.xz
  d55bdecdc258be72041da3d7f5c8fd9faa0a93ad6cb42ff6893c82be713626d2)
pin(xsimd x/xsimd/xsimd_13.2.0.orig.tar.gz
  edd8cd3d548c185adc70321c53c36df41abe64c1fe2c67bc6d93c3ecda82447a)
pin(xxhash x/xxhash/xxhash_0.8.1.orig.tar.gz
  3bb6b7d6f30c591dd65aaaff1c8b7a5b94d81687998ca9400082c739a690436c)
pin(zlib z/zlib/zlib_1.3.dfsg+really1.3.1.orig.tar.gz
  60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb)
pin(zstd libz/libzstd/libzstd_1.5.7+dfsg.orig.tar.xz
  0c092ef267edce57ba7f3f2645c861f72eaf5e76273c6c3632869423464b90a5)
