func.func @shift(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %bias = stablehlo.constant dense_resource<bias> : tensor<2xf32>
  %row = stablehlo.reshape %bias : (tensor<2xf32>) -> tensor<1x2xf32>
  %0 = stablehlo.add %x, %row : tensor<1x2xf32>
  return %0 : tensor<1x2xf32>
}

{-#
  dialect_resources: {builtin: {bias: "0x040000000000803F00000040"}}
#-}
