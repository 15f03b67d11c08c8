// A triangle rasteriser: takes a `traverse` message in one beat, and sends a `spans` message for each row and
// then `traversal_end` (docs/packets.md). A triangle takes 4 clocks, a clock for each of its rows, and a clock
// for each column that the faster of its edges moves.
`default_nettype none

module traversal (
    input  wire clock,
    input  wire reset,
    output wire busy,

    input  wire         triangle_valid,
    output wire         triangle_ready,
    input  wire [383:0] triangle_data,

    output wire        span_valid,
    input  wire        span_ready,
    output wire [95:0] span_data,
    output wire [15:0] span_tag,
    output wire [ 1:0] span_word_count
);
  localparam [15:0] TAG_SPANS = 313, TAG_TRAVERSAL_END = 314;
  localparam [1:0] IDLE = 0, FIND_ROWS = 1, LOAD_EDGES = 2, WALK = 3;

  // The first row whose centre is at or above a position.
  function automatic signed [31:0] get_first_row(input signed [31:0] y);
    get_first_row = (y + 127) >>> 8;
  endfunction

  reg [1:0] phase;
  // The corners are in rising order of y.
  reg signed [31:0] x0, x1, x2, y0, y1, y2, left, bottom, right, top, row_step, row_phase;
  reg signed [31:0] row, end_row;

  wire signed [31:0] lowest_row = get_first_row(y0) > bottom ? get_first_row(y0) : bottom;
  wire signed [31:0] first_own_row = lowest_row + (row_phase - lowest_row) % row_step;
  wire is_empty = lowest_row >= top || left >= right;

  wire is_finished = row >= end_row;
  wire is_walking = phase == WALK && !is_finished;
  wire is_lower_half = row < get_first_row(y1);
  wire next_row;

  // Edge 0 joins the lowest corner to the highest. Edges 1 and 2 pass through the middle one.
  wire signed [31:0] columns[0:2];
  wire [2:0] moving;
  genvar i;
  generate
    for (i = 0; i < 3; i = i + 1) begin : edges
      edge_walker walker (
          .clock(clock),
          .load(phase == LOAD_EDGES),
          .enable(is_walking && (i == 0 || is_lower_half == (i == 1))),
          .next_row(next_row),
          .x_low(i == 2 ? x1 : x0),
          .y_low(i == 2 ? y1 : y0),
          .x_high(i == 1 ? x1 : x2),
          .y_high(i == 1 ? y1 : y2),
          .row(row),
          .row_step(row_step),
          .left(left),
          .right(right),
          .column(columns[i]),
          .moving(moving[i])
      );
    end
  endgenerate

  wire signed [31:0] short_column = is_lower_half ? columns[1] : columns[2];
  wire signed [31:0] span_start = short_column < columns[0] ? short_column : columns[0];
  wire signed [31:0] span_end = short_column < columns[0] ? columns[0] : short_column;
  wire has_row = is_walking && moving == 0;
  wire has_pixels = span_start != span_end;

  assign next_row = has_row && (span_ready || !has_pixels);
  assign span_valid = (has_row && has_pixels) || (phase == WALK && is_finished);
  assign span_data = {span_end - span_start, row, span_start};
  assign span_tag = is_finished ? TAG_TRAVERSAL_END : TAG_SPANS;
  assign span_word_count = is_finished ? 2'd0 : 2'd3;
  assign triangle_ready = phase == IDLE;
  assign busy = phase != IDLE;

  always @(posedge clock) begin
    case (phase)
      IDLE:
      if (triangle_valid) begin
        {row_phase, row_step, top, right, bottom, left, y2, y1, y0, x2, x1, x0} <= triangle_data;
        phase <= FIND_ROWS;
      end
      FIND_ROWS: begin
        row <= first_own_row;
        end_row <= is_empty ? first_own_row : get_first_row(y2) < top ? get_first_row(y2) : top;
        phase <= LOAD_EDGES;
      end
      LOAD_EDGES: phase <= WALK;
      WALK: begin
        if (next_row) row <= row + row_step;
        if (is_finished && span_ready) phase <= IDLE;
      end
    endcase
    if (reset) phase <= IDLE;
  end
endmodule
