// A stand-in for a private model, to try `iree-triage check` on. The compiler cannot lower its triangular solve.
module @acme_tracker {
  func.func @update(%covariance: tensor<4x4xf32>, %measurement: tensor<4x2xf32>) -> tensor<4x2xf32> {
    %gain = stablehlo.constant dense<[[0.731, 0.128], [0.094, 0.652], [0.377, 0.219], [0.046, 0.883]]> : tensor<4x2xf32>
    %weighted = stablehlo.multiply %measurement, %gain : tensor<4x2xf32> loc("/home/you/acme/tracker.py":41:12)
    %solved = "stablehlo.triangular_solve"(%covariance, %weighted) {left_side = true, lower = true,
        unit_diagonal = false, transpose_a = #stablehlo<transpose NO_TRANSPOSE>}
        : (tensor<4x4xf32>, tensor<4x2xf32>) -> tensor<4x2xf32>
    %state = stablehlo.tanh %solved : tensor<4x2xf32>
    return %state : tensor<4x2xf32>
  }
}
