#include "points_file.hpp"

#include "support/catch.hpp"

using namespace libprobe;

TEST_CASE("points read alike however they were saved") {
    const std::string text = GENERATE(
        "1.5 -2 300 0 0 1\n4 5 6 1 0 0\n", "  +1.5\t-2  3e2 0 0 5   # not of unit length\r\n\r\n4 5 6 1 0 0",
        "# a walk\r1.5, -2, 300, 0, 0, 1\r4, 5, 6, 1, 0, 0\r",
        "\xef\xbb\xbfx,y,z,nx,ny,nz\n1.5,-2,300,0,0,1\n4,5,6,1,0,0\n",
        "sep=;\nWalk 2\n;;\nX (m);Y (m);Z (m);Normal X;Normal Y;Normal Z\n1,5;-2;300;0;0;1\n;;;;;\n4;5;6;1;0;0\n",
        "\"name\",nz,ny,nx,z,y,x,\n\"hall, west\",1,0,0,300,-2,\"1.5\",\n,0,0,1,6,5,4,\n",
        "x (cm),y [mm],z (km),nx,ny,nz\n150,-2000,0.3,0,0,1\n400,5000,0.006,1,0,0\n",
        "Walk of 2026-03-04, in steps of 50 cm\nx,y,z,nx,ny,nz,width (cm)\n1.5,-2,300,0,0,1,9\n4,5,6,1,0,0,9\n",
        "The 12\" walk\nPoint #,x,y,z,nx,ny,nz\n\"a \"\"b\"\", c\",1.5,-2,300,0,0,1\nd,4,5,6,1,0,0\n",
        "1.5 -2 300 0 0 1 # x y z nx ny nz\n4 5 6 1 0 0\n", "1,5\t-2\t300\t0\t0\t1\n4\t5\t6\t1\t0\t0\n",
        "sep=,\nA walk in the hall,,,,,\n1.5,-2,300,0,0,1\n4,5,6,1,0,0\n", "1,5 -2 300 0,0 0,0 1,0\n4 5 6 1 0 0\n");
    CAPTURE(text);
    const auto points = parse_points(text, "walk.csv", PointColumns::normal);
    REQUIRE(points.size() == 2);
    CHECK(points[0].position == Vec3{1.5f, -2, 300});
    CHECK(points[0].direction == Vec3{0, 0, 1});
    CHECK(points[1].position == Vec3{4, 5, 6});
    CHECK(points[1].direction == Vec3{1, 0, 0});
}

TEST_CASE("positions alone take the given normal, and reflections have a roughness") {
    CHECK(parse_points("1 2 3", "", PointColumns::normal, {1, 0, 0}).at(0).direction == Vec3{1, 0, 0});
    CHECK(parse_points("1 2 3 0 1 0 0.25", "", PointColumns::reflection).at(0).roughness == 0.25f);
    CHECK(parse_points("1 1 1\n2 2 2\n3 3 3", "", PointColumns::normal).size() == 3);  // No row of totals.
    CHECK(parse_points("\n", "", PointColumns::normal).empty());
}

TEST_CASE("a points file that could be misread is refused, with its line") {
    const auto [text, cause] = GENERATE(table<std::string, std::string>({
        {"1 2 3 0 1 0\n1 2 3 0 1\n", "line 2: found 5 values"},
        {"x,y,z\n#N/A,2,3\n", "x is '#N/A'"},
        {"-0.5m 0.25m 0.5m\n1 2 3\n", "line 1: '-0.5m 0.25m 0.5m' is not a point"},
        {"-5 cm;2 cm;5 cm\n1;2;3\n", "line 1"},
        {"1cm, 2cm, 3cm\n1, 2, 3\n", "line 1"},
        {"x_cm y_cm z_cm\n1 2 3\n", "another unit"},
        {"x (mm) y (mm) z (mm)\n1 2 3\n", "another unit"},
        {"# Positions in feet\nx,y,z\n1,2,3\n", "another unit"},
        {"name,x,y,z\na,1,2,3\nb,1,2,3\nTotal:,2,4,6\n", "line 4: this row holds totals"},
        {"name,x,y,z\na,1,2,0\nb,1,2,0\n,2,4,0\n", "sum of those above"},
        {"1 2 3\n1 2 4\n1 2 5\n1 2 6\n4 8 18\n", "sum of those above"},
        {"1 2\n", "line 1"},
        {"1 2\nWalk\n1 2 3\n", "line 1: '1 2' is not a point"},
        {"x (cm),y,z\n1,2,3\n", "'y' has no unit"},
        {"depth height width\n1 2 3\n", "does not name"},
        {"x (yd),y (yd),z (yd)\n1,2,3\n", "the unit of 'x (yd)'"},
        {"x,y,z,name\n1,2,3,\"hall\n4,5,6,west\"\n", "line 2: a quote is not closed"},
        {"1 2 3m 0 1 0\n", "z is '3m'"},
        {"x,y,z,nx,ny,nz\n1,,3,0,1,0\n", "line 2: y is ''"},
        {"x,y,z,nx,ny,nz\n1,5,2,3,0,1,0\n", "found 7 values"},
        {"x,y,z,nx,ny\n1,2,3,0,1\n", "no column 'nz'"},
        {"x,y,z,x\n1,2,3,4\n", "two columns"},
        {"a,b,c,d,e,f\n1,2,3,0,1,0\n", "does not name"},
        {"1.5\t1,200\t3\t0\t1\t0\n", "decimal mark"},
        {"1 2 3 0 nan 0\n", "not finite"},
        {"{\"points\": []}\n", "no points"},
        {std::string("1\0 \0", 4), "UTF-16"},
    }));
    CHECK_THROWS_WITH(parse_points(text, "walk.csv", PointColumns::normal),
                      ContainsSubstring(cause) && ContainsSubstring("walk.csv"));
}
