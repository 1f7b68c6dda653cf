func.func @main(%x: tensor<4x6xf32>, %i: tensor<3x1xi32>) -> tensor<3x6xf32> {
  %0 = flow.dispatch.region -> (tensor<3x6xf32>) {
    %empty = tensor.empty() : tensor<3x6xf32>
    %rows = iree_linalg_ext.gather dimension_map = [0]
      ins(%x, %i : tensor<4x6xf32>, tensor<3x1xi32>) outs(%empty : tensor<3x6xf32>) -> tensor<3x6xf32>
    flow.return %rows : tensor<3x6xf32>
  }
  return %0 : tensor<3x6xf32>
}
