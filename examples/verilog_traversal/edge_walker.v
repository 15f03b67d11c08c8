// Finds, row by row, the first column whose centre is on or right of an edge. It moves one column a clock, and
// needs no divider. Positions have 8 bits of fraction, and lie within 2^20 pixels of the origin.
`default_nettype none

module edge_walker (
    input wire clock,
    input wire load,  // starts at `row`
    input wire enable,  // only on the rows that the edge spans
    input wire next_row,  // not while it moves
    input wire signed [31:0] x_low,
    input wire signed [31:0] y_low,
    input wire signed [31:0] x_high,
    input wire signed [31:0] y_high,
    input wire signed [31:0] row,
    input wire signed [31:0] row_step,
    input wire signed [31:0] left,
    input wire signed [31:0] right,
    output reg signed [31:0] column,  // from `left` to `right`
    output wire moving
);
  wire signed [31:0] dx = x_high - x_low;
  wire signed [31:0] dy = y_high - y_low;
  wire signed [31:0] corner_column = x_low >>> 8;
  wire signed [31:0] start_column =
      corner_column < left ? left : corner_column > right ? right : corner_column;
  wire signed [31:0] x_offset = start_column * 256 + 128 - x_low;
  wire signed [31:0] y_offset = row * 256 + 128 - y_low;

  // The edge function at the centre of the current pixel, which is negative left of the edge.
  reg signed [63:0] distance;
  reg signed [63:0] per_column;
  reg signed [63:0] per_row;

  wire moves_right = enable && distance < 0 && column < right;
  wire moves_left = enable && distance >= per_column && column > left;
  assign moving = moves_right || moves_left;

  always @(posedge clock) begin
    if (load) begin
      column <= start_column;
      distance <= x_offset * dy - y_offset * dx;
      per_column <= dy * 256;
      per_row <= dx * row_step * 256;
    end else if (next_row) begin
      distance <= distance - per_row;
    end else if (moves_right) begin
      column   <= column + 1;
      distance <= distance + per_column;
    end else if (moves_left) begin
      column   <= column - 1;
      distance <= distance - per_column;
    end
  end
endmodule
