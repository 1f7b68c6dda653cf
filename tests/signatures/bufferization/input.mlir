func.func @main(%x: tensor<4x6xf32>, %i: tensor<3x1xi32>) -> tensor<3x6xf32> {
  %0 = flow.dispatch.region -> (tensor<3x6xf32>) {
    %rows = tensor.gather %x[%i] gather_dims([0]) : (tensor<4x6xf32>, tensor<3x1xi32>) -> tensor<3x6xf32>
    flow.return %rows : tensor<3x6xf32>
  }
  return %0 : tensor<3x6xf32>
}
