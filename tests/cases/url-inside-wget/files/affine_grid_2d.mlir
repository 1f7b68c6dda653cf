func.func @main(%a0: !torch.vtensor<[1,2,3],f32>, %a1: !torch.vtensor<[4],si64>) -> !torch.vtensor<[1,6,6,2],f32> attributes {torch.onnx_meta.ir_version = 9 : si64, torch.onnx_meta.opset_version = 20 : si64} {
  %r = torch.operator "onnx.AffineGrid"(%a0, %a1) : (!torch.vtensor<[1,2,3],f32>, !torch.vtensor<[4],si64>) -> !torch.vtensor<[1,6,6,2],f32>
  return %r : !torch.vtensor<[1,6,6,2],f32>
}
