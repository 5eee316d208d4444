SELECT 'Marigold' UNION SELECT 'Old Kettle';
