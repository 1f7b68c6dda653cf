func.func @shift(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %bias = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %row = stablehlo.reshape %bias : (tensor<2xf32>) -> tensor<1x2xf32>
  %0 = stablehlo.add %x, %row : tensor<1x2xf32>
  return %0 : tensor<1x2xf32>
}
