#pragma once

/// The ends of the help pages.
namespace rastersim::examples {

constexpr const char* overview = R"(Examples:
  rastersim run teapot.obj --frames 10
  rastersim run --frames 100 -- glxgears
  rastersim explain synthetic:tmesh,area=50,lit
  rastersim sweep teapot.obj --vary geometry.engines=1,2,4,8 --require 'fps>=60'

Each command has its own --help. Exit status: 0 done, 2 bad input or usage, 1 anything else.)";

constexpr const char* run = R"(
Examples:
  rastersim run teapot.obj --frames 10 --machine extreme
  rastersim run synthetic:tmesh,area=50,lit --set raster.clock_mhz=80
  rastersim run scene.cmds --vcd waves.vcd --vcd-from 1ms --vcd-to 2ms --vcd-scope 'raster*'
  rastersim run --frames 100 --record gears.cmdz -- glxgears)";

constexpr const char* convert = R"(Examples:
  rastersim convert teapot.obj teapot.cmdz --frames 60
  rastersim convert gears.cmdz gears.cmds)";

constexpr const char* assemble = R"(Examples:
  rastersim assemble ship.asm ship.bin
  rastersim disassemble ram.bin,rom.bin@0x3000 --machine dvg)";

constexpr const char* sweep =
    R"(A key is a parameter, `machine`, or workload.NAME for an argument of a generator.
A range is 1..8, 0..100:10 or 16..1024:x2. The same command resumes a sweep that was stopped.

Examples:
  rastersim sweep gears.cmdz --vary geometry.engines=1..8 --vary raster.clock_mhz=50,100
  rastersim sweep synthetic:tmesh,lit --vary workload.area=4..4096:x2 --vary machine=xz,extreme
  rastersim sweep study.toml --slurm --slurm-option=--time=30)";

constexpr const char* explain = R"(Example:
  rastersim explain teapot.obj --machine voodoo1)";

constexpr const char* compare = R"(Example:
  rastersim run teapot.obj --out before
  rastersim run teapot.obj --out after --set geometry.engines=8
  rastersim compare before after)";

constexpr const char* validate =
    R"(A measurements file has the columns case, workload, metric and measured, and optionally machine and set:
  case,workload,metric,measured,set
  small,"synthetic:triangles,area=10",triangles_per_second,1.2e6,raster.clock_mhz=60
An empty measured asks for a prediction. docs/calibration.md lists the other columns.

Examples:
  rastersim validate
  rastersim validate board.csv --machine board.toml --out checked)";

constexpr const char* calibrate =
    R"(See rastersim validate --help for the file format. The same command resumes a fit that was stopped.

Example:
  rastersim calibrate board.csv --machine voodoo1 --fit raster.setup_clocks=1..40 --fit raster.clock_mhz=30..90)";

constexpr const char* listings = R"(Examples:
  rastersim machines
  rastersim params cache --machine generic
  rastersim counters depth_memory)";

}  // namespace rastersim::examples
