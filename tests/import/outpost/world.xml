<?xml version="1.0" encoding="utf-8"?>
<!-- A made-up base in the game's format, with two leaks to find: see docs/find-the-leak.md. -->
<WorldData>
  <GameVersion>0.2.5499.24517</GameVersion>
  <WorldSetting Id="Mars" />
  <Rooms>
    <Room><RoomId>1</RoomId><Grids>
      <Grid><x>10</x><y>10</y><z>10</z></Grid>
      <Grid><x>30</x><y>10</y><z>10</z></Grid>
      <Grid><x>50</x><y>10</y><z>10</z></Grid>
      <Grid><x>70</x><y>10</y><z>10</z></Grid>
      <Grid><x>10</x><y>10</y><z>30</z></Grid>
      <Grid><x>30</x><y>10</y><z>30</z></Grid>
      <Grid><x>50</x><y>10</y><z>30</z></Grid>
      <Grid><x>70</x><y>10</y><z>30</z></Grid>
      <Grid><x>10</x><y>10</y><z>50</z></Grid>
      <Grid><x>30</x><y>10</y><z>50</z></Grid>
      <Grid><x>50</x><y>10</y><z>50</z></Grid>
      <Grid><x>70</x><y>10</y><z>50</z></Grid>
    </Grids></Room>
    <Room><RoomId>2</RoomId><Grids>
      <Grid><x>90</x><y>10</y><z>10</z></Grid>
      <Grid><x>110</x><y>10</y><z>10</z></Grid>
      <Grid><x>90</x><y>10</y><z>30</z></Grid>
      <Grid><x>110</x><y>10</y><z>30</z></Grid>
    </Grids></Room>
    <Room><RoomId>3</RoomId><Grids>
      <Grid><x>10</x><y>10</y><z>-10</z></Grid>
      <Grid><x>10</x><y>10</y><z>-30</z></Grid>
    </Grids></Room>
  </Rooms>
  <AllThings>
    <ThingSaveData><ReferenceId>1001</ReferenceId><PrefabName>StructureFrameIron</PrefabName><WorldPosition><x>1</x><y>-1</y><z>1</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1002</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>1</x><y>2</y><z>1</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1003</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>0</x><y>1</y><z>1</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>202</ReferenceId><PrefabName>StructureCompositeDoor</PrefabName><CustomName>Cellar Door</CustomName><WorldPosition><x>1</x><y>1</y><z>0</z></WorldPosition><States><State><StateName>Open</StateName><State>0</State></State><State><StateName>OnOff</StateName><State>1</State></State><State><StateName>Powered</StateName><State>1</State></State></States><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1005</ReferenceId><PrefabName>StructureFrameIron</PrefabName><WorldPosition><x>3</x><y>-1</y><z>1</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1006</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>3</x><y>2</y><z>1</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1007</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>3</x><y>1</y><z>0</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1008</ReferenceId><PrefabName>StructureFrameIron</PrefabName><WorldPosition><x>5</x><y>-1</y><z>1</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1009</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>5</x><y>2</y><z>1</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1010</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>5</x><y>1</y><z>0</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1011</ReferenceId><PrefabName>StructureFrameIron</PrefabName><WorldPosition><x>7</x><y>-1</y><z>1</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1012</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>7</x><y>2</y><z>1</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>201</ReferenceId><PrefabName>StructureGlassDoor</PrefabName><CustomName>Greenhouse Door</CustomName><WorldPosition><x>8</x><y>1</y><z>1</z></WorldPosition><WorldRotation><x>0</x><y>0.7071068</y><z>0</z><w>0.7071068</w></WorldRotation><States><State><StateName>Open</StateName><State>0</State></State><State><StateName>OnOff</StateName><State>1</State></State><State><StateName>Powered</StateName><State>1</State></State></States><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1014</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>7</x><y>1</y><z>0</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1015</ReferenceId><PrefabName>StructureFrameIron</PrefabName><WorldPosition><x>1</x><y>-1</y><z>3</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1016</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>1</x><y>2</y><z>3</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1017</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>0</x><y>1</y><z>3</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1018</ReferenceId><PrefabName>StructureFrameIron</PrefabName><WorldPosition><x>3</x><y>-1</y><z>3</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1019</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>3</x><y>2</y><z>3</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1020</ReferenceId><PrefabName>StructureFrameIron</PrefabName><WorldPosition><x>5</x><y>-1</y><z>3</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1021</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>5</x><y>2</y><z>3</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1022</ReferenceId><PrefabName>StructureFrameIron</PrefabName><WorldPosition><x>7</x><y>-1</y><z>3</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1023</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>7</x><y>2</y><z>3</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1024</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>8</x><y>1</y><z>3</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1025</ReferenceId><PrefabName>StructureFrameIron</PrefabName><WorldPosition><x>1</x><y>-1</y><z>5</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1026</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>1</x><y>2</y><z>5</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1027</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>0</x><y>1</y><z>5</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1028</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>1</x><y>1</y><z>6</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1029</ReferenceId><PrefabName>StructureFrameIron</PrefabName><WorldPosition><x>3</x><y>-1</y><z>5</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1030</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>3</x><y>2</y><z>5</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1031</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>3</x><y>1</y><z>6</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1032</ReferenceId><PrefabName>StructureFrameIron</PrefabName><WorldPosition><x>5</x><y>-1</y><z>5</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1033</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>5</x><y>2</y><z>5</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1034</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>5</x><y>1</y><z>6</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1035</ReferenceId><PrefabName>StructureFrameIron</PrefabName><WorldPosition><x>7</x><y>-1</y><z>5</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1036</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>7</x><y>2</y><z>5</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1037</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>8</x><y>1</y><z>5</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1038</ReferenceId><PrefabName>StructureWallIron</PrefabName><WorldPosition><x>7</x><y>1</y><z>6</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1039</ReferenceId><PrefabName>StructureFrameIron</PrefabName><WorldPosition><x>9</x><y>-1</y><z>1</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1040</ReferenceId><PrefabName>StructureCompositeWindow</PrefabName><WorldPosition><x>9</x><y>2</y><z>1</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1041</ReferenceId><PrefabName>StructureCompositeWindow</PrefabName><WorldPosition><x>9</x><y>1</y><z>0</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1042</ReferenceId><PrefabName>StructureFrameIron</PrefabName><WorldPosition><x>11</x><y>-1</y><z>1</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1043</ReferenceId><PrefabName>StructureCompositeWindow</PrefabName><WorldPosition><x>11</x><y>2</y><z>1</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1044</ReferenceId><PrefabName>StructureCompositeWindow</PrefabName><WorldPosition><x>12</x><y>1</y><z>1</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1045</ReferenceId><PrefabName>StructureCompositeWindow</PrefabName><WorldPosition><x>11</x><y>1</y><z>0</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1046</ReferenceId><PrefabName>StructureFrameIron</PrefabName><WorldPosition><x>9</x><y>-1</y><z>3</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1047</ReferenceId><PrefabName>StructureCompositeWindow</PrefabName><WorldPosition><x>9</x><y>2</y><z>3</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1048</ReferenceId><PrefabName>StructureCompositeWindow</PrefabName><WorldPosition><x>9</x><y>1</y><z>4</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1049</ReferenceId><PrefabName>StructureFrameIron</PrefabName><WorldPosition><x>11</x><y>-1</y><z>3</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1050</ReferenceId><PrefabName>StructureCompositeWindow</PrefabName><WorldPosition><x>11</x><y>2</y><z>3</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1051</ReferenceId><PrefabName>StructureCompositeWindow</PrefabName><WorldPosition><x>12</x><y>1</y><z>3</z></WorldPosition><CurrentBuildState>1</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1052</ReferenceId><PrefabName>StructureCompositeWindow</PrefabName><WorldPosition><x>11</x><y>1</y><z>4</z></WorldPosition><CurrentBuildState>2</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>301</ReferenceId><PrefabName>StructurePassiveVent</PrefabName><CustomName>Hab Vent</CustomName><WorldPosition><x>5</x><y>0</y><z>4.5</z></WorldPosition><WorldRotation><x>-0.7071068</x><y>0</y><z>0</z><w>0.7071068</w></WorldRotation><CurrentBuildState>0</CurrentBuildState><PipeNetworkId>31</PipeNetworkId></ThingSaveData>
    <ThingSaveData><ReferenceId>1054</ReferenceId><PrefabName>StructurePipeStraight</PrefabName><WorldPosition><x>5</x><y>0</y><z>5</z></WorldPosition><CurrentBuildState>0</CurrentBuildState><PipeNetworkId>31</PipeNetworkId></ThingSaveData>
    <ThingSaveData><ReferenceId>1055</ReferenceId><PrefabName>StructurePipeStraight</PrefabName><WorldPosition><x>5</x><y>0</y><z>5.5</z></WorldPosition><CurrentBuildState>0</CurrentBuildState><PipeNetworkId>31</PipeNetworkId></ThingSaveData>
    <ThingSaveData><ReferenceId>1056</ReferenceId><PrefabName>StructurePipeStraight</PrefabName><WorldPosition><x>5</x><y>0</y><z>6</z></WorldPosition><CurrentBuildState>0</CurrentBuildState><PipeNetworkId>31</PipeNetworkId></ThingSaveData>
    <ThingSaveData><ReferenceId>1057</ReferenceId><PrefabName>StructurePipeStraight</PrefabName><WorldPosition><x>5</x><y>0</y><z>6.5</z></WorldPosition><CurrentBuildState>0</CurrentBuildState><PipeNetworkId>31</PipeNetworkId></ThingSaveData>
    <ThingSaveData><ReferenceId>302</ReferenceId><PrefabName>StructureValve</PrefabName><CustomName>Dump Valve</CustomName><WorldPosition><x>5</x><y>0</y><z>7</z></WorldPosition><WorldRotation><x>0</x><y>1</y><z>0</z><w>0</w></WorldRotation><States><State><StateName>OnOff</StateName><State>1</State></State></States><CurrentBuildState>0</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>1059</ReferenceId><PrefabName>StructurePipeStraight</PrefabName><WorldPosition><x>5</x><y>0</y><z>7.5</z></WorldPosition><CurrentBuildState>0</CurrentBuildState><PipeNetworkId>32</PipeNetworkId></ThingSaveData>
    <ThingSaveData><ReferenceId>1060</ReferenceId><PrefabName>StructurePipeStraight</PrefabName><WorldPosition><x>5</x><y>0</y><z>8</z></WorldPosition><CurrentBuildState>0</CurrentBuildState><PipeNetworkId>32</PipeNetworkId></ThingSaveData>
    <ThingSaveData><ReferenceId>303</ReferenceId><PrefabName>StructurePipeCowl</PrefabName><WorldPosition><x>5</x><y>0</y><z>8.5</z></WorldPosition><WorldRotation><x>-0.7071068</x><y>0</y><z>0</z><w>0.7071068</w></WorldRotation><CurrentBuildState>0</CurrentBuildState><PipeNetworkId>32</PipeNetworkId></ThingSaveData>
    <ThingSaveData><ReferenceId>401</ReferenceId><PrefabName>StructureGasSensor</PrefabName><CustomName>Hab Sensor</CustomName><WorldPosition><x>3</x><y>1</y><z>6</z></WorldPosition><WorldRotation><x>0</x><y>1</y><z>0</z><w>0</w></WorldRotation><CurrentBuildState>0</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>402</ReferenceId><PrefabName>StructureFlashingLight</PrefabName><CustomName>Low Pressure</CustomName><WorldPosition><x>1</x><y>1</y><z>6</z></WorldPosition><WorldRotation><x>0</x><y>1</y><z>0</z><w>0</w></WorldRotation><States><State><StateName>OnOff</StateName><State>0</State></State><State><StateName>Powered</StateName><State>1</State></State></States><CurrentBuildState>0</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>403</ReferenceId><PrefabName>StructureDaylightSensor</PrefabName><WorldPosition><x>7</x><y>2</y><z>3</z></WorldPosition><WorldRotation><x>-0.7071068</x><y>0</y><z>0</z><w>0.7071068</w></WorldRotation><States><State><StateName>OnOff</StateName><State>0</State></State><State><StateName>Mode</StateName><State>0</State></State></States><CurrentBuildState>0</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>404</ReferenceId><PrefabName>StructureGrowLight</PrefabName><WorldPosition><x>9</x><y>2</y><z>3</z></WorldPosition><WorldRotation><x>0.7071068</x><y>0</y><z>0</z><w>0.7071068</w></WorldRotation><States><State><StateName>OnOff</StateName><State>1</State></State><State><StateName>Powered</StateName><State>1</State></State></States><CurrentBuildState>0</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>405</ReferenceId><PrefabName>StructureCircuitHousing</PrefabName><CustomName>Watchdog</CustomName><WorldPosition><x>0</x><y>1</y><z>3</z></WorldPosition><WorldRotation><x>0</x><y>0.7071068</y><z>0</z><w>0.7071068</w></WorldRotation><States><State><StateName>OnOff</StateName><State>1</State></State><State><StateName>Powered</StateName><State>1</State></State></States><CurrentBuildState>0</CurrentBuildState><DeviceIDs>401</DeviceIDs><DeviceIDs>402</DeviceIDs><DeviceIDs>403</DeviceIDs><DeviceIDs>0</DeviceIDs><DeviceIDs>0</DeviceIDs><DeviceIDs>0</DeviceIDs></ThingSaveData>
    <ThingSaveData><ReferenceId>406</ReferenceId><PrefabName>ItemIntegratedCircuit10</PrefabName><WorldPosition><x>0</x><y>1</y><z>3</z></WorldPosition><ParentReferenceId>405</ParentReferenceId><SourceCode>loop:
l r0 d0 Pressure
slt r0 r0 90
s d1 On r0
l r0 d2 Vertical
slt r0 r0 90
sb HASH("StructureGrowLight") On r0
yield
j loop</SourceCode></ThingSaveData>
    <ThingSaveData><ReferenceId>1068</ReferenceId><PrefabName>StructureAutolathe</PrefabName><WorldPosition><x>3</x><y>0</y><z>1</z></WorldPosition><States><State><StateName>OnOff</StateName><State>0</State></State></States><CurrentBuildState>4</CurrentBuildState></ThingSaveData>
    <ThingSaveData><ReferenceId>501</ReferenceId><PrefabName>ItemGasCanisterOxygen</PrefabName><WorldPosition><x>7</x><y>0.2</y><z>5</z></WorldPosition></ThingSaveData>
  </AllThings>
  <Atmospheres>
    <AtmosphereSaveData><Position><x>1</x><y>1</y><z>1</z></Position><Oxygen>78.814</Oxygen><Nitrogen>236.442</Nitrogen><Energy>1914368.4</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>3</x><y>1</y><z>1</z></Position><Oxygen>78.814</Oxygen><Nitrogen>236.442</Nitrogen><Energy>1914368.4</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>5</x><y>1</y><z>1</z></Position><Oxygen>78.814</Oxygen><Nitrogen>236.442</Nitrogen><Energy>1914368.4</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>7</x><y>1</y><z>1</z></Position><Oxygen>78.814</Oxygen><Nitrogen>236.442</Nitrogen><Energy>1914368.4</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>1</x><y>1</y><z>3</z></Position><Oxygen>78.814</Oxygen><Nitrogen>236.442</Nitrogen><Energy>1914368.4</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>3</x><y>1</y><z>3</z></Position><Oxygen>78.814</Oxygen><Nitrogen>236.442</Nitrogen><Energy>1914368.4</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>5</x><y>1</y><z>3</z></Position><Oxygen>78.814</Oxygen><Nitrogen>236.442</Nitrogen><Energy>1914368.4</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>7</x><y>1</y><z>3</z></Position><Oxygen>78.814</Oxygen><Nitrogen>236.442</Nitrogen><Energy>1914368.4</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>1</x><y>1</y><z>5</z></Position><Oxygen>78.814</Oxygen><Nitrogen>236.442</Nitrogen><Energy>1914368.4</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>3</x><y>1</y><z>5</z></Position><Oxygen>78.814</Oxygen><Nitrogen>236.442</Nitrogen><Energy>1914368.4</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>5</x><y>1</y><z>5</z></Position><Oxygen>78.814</Oxygen><Nitrogen>236.442</Nitrogen><Energy>1914368.4</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>7</x><y>1</y><z>5</z></Position><Oxygen>78.814</Oxygen><Nitrogen>236.442</Nitrogen><Energy>1914368.4</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>9</x><y>1</y><z>1</z></Position><Oxygen>56.827</Oxygen><Nitrogen>198.894</Nitrogen><CarbonDioxide>28.413</CarbonDioxide><Energy>1817061.3</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>11</x><y>1</y><z>1</z></Position><Oxygen>54.244</Oxygen><Nitrogen>189.854</Nitrogen><CarbonDioxide>27.122</CarbonDioxide><Energy>1734467.6</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>9</x><y>1</y><z>3</z></Position><Oxygen>54.244</Oxygen><Nitrogen>189.854</Nitrogen><CarbonDioxide>27.122</CarbonDioxide><Energy>1734467.6</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>11</x><y>1</y><z>3</z></Position><Oxygen>41.329</Oxygen><Nitrogen>144.650</Nitrogen><CarbonDioxide>20.664</CarbonDioxide><Energy>1321499.1</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>13</x><y>1</y><z>3</z></Position><Oxygen>15.498</Oxygen><Nitrogen>54.244</Nitrogen><CarbonDioxide>7.749</CarbonDioxide><Energy>495562.2</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>1</x><y>1</y><z>-1</z></Position><CarbonDioxide>8.102</CarbonDioxide><Energy>51635.7</Energy><Volume>7250</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>1</x><y>1</y><z>-3</z></Position><CarbonDioxide>5.728</CarbonDioxide><Energy>36505.7</Energy><Volume>5125</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>3</x><y>1</y><z>9</z></Position><Oxygen>0.131</Oxygen><Nitrogen>0.27</Nitrogen><CarbonDioxide>8.66</CarbonDioxide><Chlorine>0.058</Chlorine><Energy>57459.8</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><Position><x>7</x><y>1</y><z>9</z></Position><Oxygen>0.131</Oxygen><Nitrogen>0.27</Nitrogen><CarbonDioxide>8.66</CarbonDioxide><Chlorine>0.058</Chlorine><Energy>57459.8</Energy><Volume>8000</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><NetworkReferenceId>31</NetworkReferenceId><Oxygen>1.293</Oxygen><Nitrogen>3.879</Nitrogen><Energy>31406.6</Energy><Volume>140</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><NetworkReferenceId>32</NetworkReferenceId><Oxygen>0.246</Oxygen><Nitrogen>0.739</Nitrogen><Energy>5981.3</Energy><Volume>30</Volume></AtmosphereSaveData>
    <AtmosphereSaveData><ThingReferenceId>501</ThingReferenceId><Oxygen>105.085</Oxygen><Energy>649667.0</Energy><Volume>64</Volume></AtmosphereSaveData>
  </Atmospheres>
</WorldData>
